// Checks the rules of ir/graph.h and ir/opcode.h, in the blocks that can be reached.
#pragma once

#include "ir/graph.h"

typedef struct {
  const char *message; // NULL for a sound graph
  BlockId block;       // or NO_BLOCK
  NodeId node;         // or NO_NODE
} GraphFault;

// The first broken rule.
GraphFault graph_find_fault(const Graph *graph);
// Makes that an internal error, which names the stage that made the graph.
void graph_verify(const Graph *graph, const char *stage);
