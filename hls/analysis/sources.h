// Wiring is not scheduled or stored: it is laid again wherever it is needed. So what an operation
// really reads are the values behind its operands' wiring.
#pragma once

#include "ir/graph.h"

typedef struct {
  Arena *arena;
  const Graph *graph;
  uint32_t *visits, visit;
  NodeVector pending, found;
} SourceFinder;

SourceFinder source_finder_begin(Arena *arena, const Graph *graph);
// The parameters and operations that a value is wired from, each once. Valid until the next call.
NodeVector sources_of(SourceFinder *finder, NodeId value);

// For each block, the parameters and operations of other blocks that are read in it or after it.
NodeVector *live_values(Arena *arena, const Graph *graph);
