// Runs the part of a graph that follows from constants alone, and so lists its accesses in order.
// What hangs on data is listed as unsure.
#pragma once

#include "analysis/post_dominators.h"

#define UNKNOWN_INDEX UINT32_MAX

// An access or, where that is NO_NODE, a run of the marked block `index`.
typedef struct {
  uint32_t access : 31;
  uint32_t is_sure : 1; // that it happens, and once. Without an index, it may happen many times.
  uint32_t index;
} Event;

typedef struct {
  VECTOR(Event) events;
  bool is_whole; // false if the run was too long
} Trace;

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
