// The strongly connected components of a directed graph.
#pragma once

#include "support/vector.h"

typedef struct {
  uint32_t *component_of; // by node; no edge leads to a lower one
  IndexVector roots;      // a node of each component
} Components;

// `successors` has a list for each node.
Components strong_components(Arena *arena, uint32_t node_count, const IndexVector *successors);
