// Replaces each subnetwork by its actors.
#pragma once

#include "network/network.h"

// A copy of the network in which arcs run straight from actor to actor. A subnetwork that contains
// itself stays an actor; its body is opened likewise, and is shared by all who name it.
Network *open_subnetworks(Arena *arena, Network *network);
