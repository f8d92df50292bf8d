// The loads and stores of a loop, and what can be said of them over its whole run.
#pragma once

#include "analysis/linear.h"

// By memory, each in program order; inner loops' too.
NodeVector *loop_accesses(Arena *arena, const LoopForest *forest, const Loop *loop);

// The same for the whole graph.
NodeVector *accesses_by_memory(Arena *arena, const LoopForest *forest);
bool accesses_include_store(const Graph *graph, NodeVector accesses);

// Whether two indices can be equal at any two moments of one run of the loop.
bool linear_may_equal_during(Linearity *linearity, const Loop *loop, const Linear *left,
                             const Linear *right);
