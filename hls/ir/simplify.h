// The builder's local rewrites. Each function is given a node that is not yet in the graph, with
// any constant of a commuting pair on the right, and returns a simpler equal or NO_NODE.
//
// They leave canonical forms that the passes rely on: constant shifts and masks are wiring, with
// any extension outermost; a constant is added, never subtracted; and the only comparisons are
// `eq`, `ult` and `slt`, with any constant on the right.
#pragma once

#include "ir/builder.h"

NodeId simplify_wiring(Builder *builder, const Node *node);
NodeId simplify_logic(Builder *builder, const Node *node);
NodeId simplify_arithmetic(Builder *builder, const Node *node);
NodeId simplify_comparison(Builder *builder, const Node *node);

// The sum, `or` or `xor` of two values that are never both set in a bit, as wiring; or NO_NODE.
NodeId simplify_disjoint(Builder *builder, NodeId left, NodeId right);
