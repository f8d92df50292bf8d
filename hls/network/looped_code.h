// One iteration of a network as one C function, which runs a looped schedule over ring buffers.
#pragma once

#include "network/glue.h"
#include "network/schedules.h"

// The function has a stream for each input and output node, in the actors' order.
void write_looped_code(Arena *arena, Glue *glue, const Network *network,
                       const NetworkSchedule *schedule);
// For its buffer or queue.
const char *arc_name(Arena *arena, const Network *network, const Arc *arc);
// Whether the arc needs no buffer or queue, since it can be the stream of its input or output node.
// That node then has nothing to do.
bool arc_is_stream(const Network *network, const Arc *arc);
// The node at which such an arc is the stream.
ActorId arc_stream_node(const Network *network, const Arc *arc);
// Whether it is such a node.
bool actor_is_bare_stream(const Network *network, ActorId id);
