// A graph of the IR, put as statements for people to read.
#pragma once

#include "ir/listing.h"

typedef struct {
  Listing listing;         // with its values named
  StatementId *statements; // of each node; a cast has its operand's, and a jump has none
} GraphListing;

// The graph is swept.
GraphListing list_graph(Arena *arena, const Graph *graph);
// The IR has no signs, so only what would be a small negative number is shown as one.
const char *constant_text(Arena *arena, const Graph *graph, NodeId constant);
