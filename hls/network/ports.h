// Settles which arc belongs to which port of an actor.
#pragma once

#include "network/network.h"

// Sets `port` and `port_index` at the actor's end of each of its arcs. Arcs without a port's name
// take the free ports in the order written. An input has one arc, and an output any number.
void match_ports(Arena *arena, Network *network, const Actor *actor);
