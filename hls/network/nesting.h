// The nesting of loops that needs the least memory, for a given order of the nodes.
#pragma once

#include "network/looped_schedule.h"
#include "network/rate_graph.h"

// `firings` has, by node, what one firing of it is. A queue that runs against the order must start
// with all the tokens of an iteration.
LoopedSchedule nest_loops(Arena *arena, const RateGraph *graph, IndexVector order,
                          const LoopedSchedule *firings);
