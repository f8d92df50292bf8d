// Who reads each value of a swept graph.
#pragma once

#include "ir/graph.h"

typedef struct {
  uint32_t *first; // a node's users lie from here to the next node's
  NodeId *users;   // once for each operand that names the value
} Uses;

Uses uses_find(Arena *arena, const Graph *graph);

static inline NodeVector users_of(const Uses *uses, NodeId value) {
  uint32_t count = uses->first[value + 1] - uses->first[value];
  return (NodeVector){uses->users + uses->first[value], count, count};
}

// The one user of a value that is read once, or NO_NODE.
static inline NodeId only_user(const Uses *uses, NodeId value) {
  NodeVector users = users_of(uses, value);
  return users.count == 1 ? users.items[0] : NO_NODE;
}

// Whether a block other than its own reads a value.
bool is_used_elsewhere(const Graph *graph, const Uses *uses, NodeId value);
