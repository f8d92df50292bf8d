// The part of a graph that one node depends on.
#pragma once

#include "ir/graph.h"

#include <stdio.h>

// The node, then all that may feed it, nearest first: operands, the values that exits pass to a
// parameter with the predicates of those exits, and the stores to a memory that is loaded from.
// Constants are left out.
NodeVector slice_backward(Arena *arena, const Graph *graph, NodeId root);
// Its first `limit` nodes, each under its line of the source.
void slice_print(FILE *stream, const Graph *graph, NodeVector slice, uint32_t limit);
