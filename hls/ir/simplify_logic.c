// Bitwise logic and selects.
#include "ir/simplify.h"
#include "support/number.h"

static bool is_complement(const Graph *graph, NodeId left, NodeId right) {
  return (node_opcode(graph, left) == OP_NOT && node_operand(graph, left, 0) == right) ||
         (node_opcode(graph, right) == OP_NOT && node_operand(graph, right, 0) == left);
}

// A mask of one run of ones only picks wires.
static NodeId mask_as_wiring(Builder *builder, NodeId value, NodeId mask_node) {
  uint64_t mask;
  if (!node_as_unsigned(builder->graph, mask_node, &mask))
    return NO_NODE;
  uint32_t low = trailing_zeros(mask), count = bit_length(mask) - low;
  if (mask >> low != low_mask(count))
    return NO_NODE;
  NodeId kept = build_slice(builder, value, low, count);
  if (low)
    kept = build_concat(builder, kept, build_constant(builder, low, 0));
  return build_resize(builder, kept, node_width(builder->graph, value), false);
}

// `outer` (and, or) applied to a value and to an `and` or `or` that holds it or its complement.
static NodeId absorb(Builder *builder, Opcode outer, NodeId value, NodeId compound) {
  const Graph *graph = builder->graph;
  Opcode inner = node_opcode(graph, compound);
  if (inner != OP_AND && inner != OP_OR)
    return NO_NODE;
  for (uint32_t index = 0; index < 2; index++) {
    NodeId part = node_operand(graph, compound, index);
    if (part == value)
      return inner == outer ? compound : value;
    if (is_complement(graph, part, value))
      return build_binary(builder, outer, value,
                          inner == outer ? part : node_operand(graph, compound, 1 - index));
  }
  return NO_NODE;
}

// (p & c) | (p & ~c), as the two sides of a branch meet again.
static NodeId rejoin(const Graph *graph, NodeId left, NodeId right) {
  if (node_opcode(graph, left) != OP_AND || node_opcode(graph, right) != OP_AND)
    return NO_NODE;
  const NodeId *first = graph_node(graph, left)->operands,
               *second = graph_node(graph, right)->operands;
  for (uint32_t one = 0; one < 2; one++)
    for (uint32_t other = 0; other < 2; other++)
      if (first[one] == second[other] && is_complement(graph, first[1 - one], second[1 - other]))
        return first[one];
  return NO_NODE;
}

static NodeId simplify_and_or(Builder *builder, const Node *node) {
  const Graph *graph = builder->graph;
  NodeId left = node->operands[0], right = node->operands[1];
  bool is_and = node->opcode == OP_AND;
  if (node_is_value(graph, right, 0))
    return is_and ? right : left;
  if (node_is_all_ones(graph, right) || left == right)
    return is_and ? left : right;
  if (is_complement(graph, left, right))
    return build_signed_constant(builder, node->width, is_and ? 0 : -1);
  NodeId simpler = absorb(builder, node->opcode, left, right);
  if (!simpler)
    simpler = absorb(builder, node->opcode, right, left);
  if (!simpler)
    simpler = is_and ? mask_as_wiring(builder, left, right) : rejoin(graph, left, right);
  return simpler || is_and ? simpler : simplify_disjoint(builder, left, right);
}

static NodeId simplify_xor(Builder *builder, const Node *node) {
  const Graph *graph = builder->graph;
  NodeId left = node->operands[0], right = node->operands[1];
  if (node_is_value(graph, right, 0))
    return left;
  if (node_is_all_ones(graph, right))
    return build_not(builder, left);
  if (left == right)
    return build_constant(builder, node->width, 0);
  return simplify_disjoint(builder, left, right);
}

static NodeId select_bit(Builder *builder, NodeId condition, NodeId if_set, NodeId if_clear) {
  const Graph *graph = builder->graph;
  if (node_is_value(graph, if_clear, 0) || if_clear == condition)
    return build_and(builder, condition, if_set);
  if (node_is_value(graph, if_set, 1) || if_set == condition)
    return build_or(builder, condition, if_clear);
  if (node_is_value(graph, if_set, 0))
    return build_and(builder, build_not(builder, condition), if_clear);
  if (node_is_value(graph, if_clear, 1))
    return build_or(builder, build_not(builder, condition), if_set);
  return NO_NODE;
}

static bool selects_by(const Graph *graph, NodeId value, NodeId condition) {
  return node_opcode(graph, value) == OP_SELECT && node_operand(graph, value, 0) == condition;
}

static NodeId simplify_select(Builder *builder, const Node *node) {
  const Graph *graph = builder->graph;
  NodeId condition = node->operands[0], if_set = node->operands[1], if_clear = node->operands[2];
  if (node_is_value(graph, condition, 1) || if_set == if_clear)
    return if_set;
  if (node_is_value(graph, condition, 0))
    return if_clear;
  if (node_opcode(graph, condition) == OP_NOT)
    return build_select(builder, node_operand(graph, condition, 0), if_clear, if_set);
  if (selects_by(graph, if_set, condition))
    return build_select(builder, condition, node_operand(graph, if_set, 1), if_clear);
  if (selects_by(graph, if_clear, condition))
    return build_select(builder, condition, if_set, node_operand(graph, if_clear, 2));
  return node->width == 1 ? select_bit(builder, condition, if_set, if_clear) : NO_NODE;
}

NodeId simplify_logic(Builder *builder, const Node *node) {
  NodeId first = node->operands[0];
  switch (node->opcode) {
  case OP_COPY:
    return first;
  case OP_NOT:
    return node_opcode(builder->graph, first) == OP_NOT ? node_operand(builder->graph, first, 0)
                                                        : NO_NODE;
  case OP_XOR:
    return simplify_xor(builder, node);
  case OP_SELECT:
    return simplify_select(builder, node);
  default:
    return simplify_and_or(builder, node);
  }
}
