// Restores a graph's invariants after edits in place, so that passes need not keep them: a pass may
// replace nodes, append pure nodes after their users, and leave anything unused or unreachable.
#pragma once

#include "ir/graph.h"

// For each block, the exits of reachable blocks that enter it. Returns enter the entry block.
NodeVector *graph_incoming_exits(Arena *arena, const Graph *graph);

// For each node that is a parameter, its position in its block.
uint32_t *graph_parameter_positions(Arena *arena, const Graph *graph);

// Applies replacements, drops what is dead and parameters that have only one value, and sorts each
// block so that operands come first; effects keep their order. A dropped node has no block. Returns
// whether a value was replaced, after which the builder may find more to fold.
bool graph_sweep(Graph *graph);
