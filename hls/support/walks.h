// The mean number of visits that a random walk from node 0 pays to each node of a directed graph.
#pragma once

#include "support/vector.h"

typedef struct {
  uint32_t node;
  double chance;
} Hop;

typedef VECTOR(Hop) HopVector;

// `hops` lists the ways on from each node. A hop to node 0 ends the walk, and so does a cycle
// with no way out. It is quick where few hops lead to a lower node. If the walk may fork, a node's
// chances need not add up to one, and NULL means that it has no end.
double *walk_visits(Arena *arena, const HopVector *hops, uint32_t count, bool may_fork);
