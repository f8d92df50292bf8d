// What one-bit values say about one another. The answers err on the side of "cannot tell".
#pragma once

#include "ir/graph.h"

typedef struct {
  NodeId node;
  bool is_set;
} Literal;

enum { MOST_LITERALS = 24 };

typedef struct {
  Literal items[MOST_LITERALS];
  uint32_t count;
} Literals;

// What follows from a condition being set, or clear: it is taken apart at `and`, `or` and `not`.
Literals condition_literals(const Graph *graph, NodeId condition, bool is_set);

// Whether it tests that a value equals a constant.
static inline bool node_is_case(const Graph *graph, NodeId id) {
  return node_opcode(graph, id) == OP_EQUAL && node_is_constant(graph, node_operand(graph, id, 1));
}
// Whether the two are never set together.
bool predicates_exclude(const Graph *graph, NodeId first, NodeId second);
// Whether `second` is set whenever `first` is.
bool predicate_implies(const Graph *graph, NodeId first, NodeId second);
