// Ties a network to the C of its actors: their ports, and the rates and types of the arcs.
#pragma once

#include "front/c_session.h"
#include "network/dot_network.h"

// Compiles the C files. There must be some.
CSession *open_actor_code(Arena *arena, const Source *source, const NetworkFiles *files);

// Gives an actor the ports of its function.
void declare_ports(Arena *arena, CSession *session, Actor *actor);
// Gives the arcs at its matched ports their rate and type. The types of an arc's ends must agree.
void type_arcs(Network *network, Actor *actor);
// These two around match_ports, for each actor with a function.
void bind_actors(Arena *arena, CSession *session, Network *network);

// Gives each input and output node one port, of its arcs' type, and each arc its initial words.
// Refuses an arc that still has no type.
void settle_tokens(Arena *arena, Network *network);

static inline uint64_t port_words(const ActorPort *port) { return port->rate * port->type.words; }
