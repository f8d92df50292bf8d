// The C behind a network's actors: their ports, the types of the arcs, and a copy of each actor's
// function with state of its own.
#pragma once

#include "front/c_session.h"
#include "network/network.h"

// Gives each actor with a function its ports. At such an actor each arc gets its port, rate and
// type, and the types of an arc's ends must agree. Other ends are left as they are.
void bind_actors(Arena *arena, CSession *session, Network *network);
// Gives the arcs of input nodes the type of their readers, and all arcs their initial words.
// Refuses an arc that still has no type.
void settle_tokens(Arena *arena, Network *network);
