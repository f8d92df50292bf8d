// Runs the part of a graph that follows from constants alone, and so lists its accesses in order.
// What hangs on data is listed as unsure.
#pragma once

#include "analysis/post_dominators.h"
#include "split/trace.h"

typedef struct {
  const Graph *graph;
  const PostDominators *after;
  const bool *is_watched; // for each memory
  const bool *is_marked;  // for each block
} TraceRequest;

// From a jump, or from the start of a call for NO_NODE, until a block or a return.
Trace trace_accesses(Arena *arena, TraceRequest request, NodeId entry, BlockId end);

// What an access is known to do by its own operands.
Event event_of_access(const Graph *graph, NodeId access);
