// Gives a loop some extra iterations at its start, which change nothing. Its counters run through
// them from earlier values, so reads that fill a window or a line buffer need no code of their own.
#pragma once

#include "analysis/loops.h"

// Whether the loop is simple and is left only from where it goes round.
bool loop_can_warm_up(const LoopForest *forest, const Loop *loop);

// Returns a parameter that counts the iterations, the extra ones included.
NodeId warm_up(Graph *graph, const Loop *loop, uint32_t iterations);

#define ALL_COUNTERS UINT32_MAX

// While a value of the header is set, the loop goes round without effects, and all its parameters
// wait but the one at `running`.
void idle_while(Graph *graph, const Loop *loop, NodeId is_cold, uint32_t running);
