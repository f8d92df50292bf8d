// Arithmetic and comparisons with constants.
#include "ir/simplify.h"
#include "support/number.h"

static bool adds_constant(const Graph *graph, NodeId id) {
  return node_opcode(graph, id) == OP_ADD && node_is_constant(graph, node_operand(graph, id, 1));
}

static NodeId simplify_add(Builder *builder, NodeId left, NodeId right) {
  const Graph *graph = builder->graph;
  if (node_is_value(graph, right, 0))
    return left;
  if (node_width(graph, left) == 1)
    return build_binary(builder, OP_XOR, left, right);
  if (left == right) // a carry chain with the same net on both inputs upsets routers
    return build_immediate(builder, OP_SHIFT_LEFT, left, 1);
  if (node_is_constant(graph, right) && adds_constant(graph, left))
    return build_binary(builder, OP_ADD, node_operand(graph, left, 0),
                        build_binary(builder, OP_ADD, node_operand(graph, left, 1), right));
  return simplify_disjoint(builder, left, right);
}

static NodeId simplify_subtract(Builder *builder, NodeId left, NodeId right) {
  const Graph *graph = builder->graph;
  if (left == right || node_width(graph, left) == 1)
    return build_binary(builder, OP_XOR, left, right);
  if (node_is_constant(graph, right))
    return build_binary(builder, OP_ADD, left, build_negate(builder, right));
  return node_is_all_ones(graph, left) ? build_not(builder, right) : NO_NODE;
}

static NodeId simplify_multiply(Builder *builder, const Node *node) {
  const Graph *graph = builder->graph;
  bool is_signed = opcode_is_signed(node->opcode);
  if (!node_is_constant(graph, node->operands[1]))
    return NO_NODE;
  NodeId right = build_resize(builder, node->operands[1], node->width, is_signed);
  uint64_t factor = 1;
  bool negates = node_is_all_ones(graph, right);
  if (!negates && (!node_as_unsigned(graph, right, &factor) || (factor & (factor - 1))))
    return NO_NODE;
  if (!factor)
    return right;
  NodeId left = build_resize(builder, node->operands[0], node->width, is_signed);
  return negates ? build_negate(builder, left)
                 : build_immediate(builder, OP_SHIFT_LEFT, left, trailing_zeros(factor));
}

static NodeId simplify_unsigned_divide(Builder *builder, const Node *node) {
  uint64_t divisor;
  if (!node_as_unsigned(builder->graph, node->operands[1], &divisor) || !is_power_of_two(divisor))
    return NO_NODE;
  if (node->opcode == OP_DIVIDE)
    return build_immediate(builder, OP_SHIFT_RIGHT, node->operands[0], trailing_zeros(divisor));
  return build_and(builder, node->operands[0], build_constant(builder, node->width, divisor - 1));
}

static NodeId simplify_shift(Builder *builder, const Node *node) {
  NodeId value = node->operands[0];
  uint64_t amount = UINT64_MAX;
  if (node_is_value(builder->graph, value, 0))
    return value;
  if (!node_is_constant(builder->graph, node->operands[1]))
    return NO_NODE;
  node_as_unsigned(builder->graph, node->operands[1], &amount);
  bool is_signed = opcode_is_signed(node->opcode);
  uint32_t lost = (uint32_t)MIN(amount, node->width - is_signed), kept = node->width - lost;
  if (!lost || !kept)
    return kept ? value : build_constant(builder, node->width, 0);
  if (node->opcode != OP_SHIFT_LEFT)
    return build_resize(builder, build_slice(builder, value, lost, kept), node->width, is_signed);
  NodeId high = build_slice(builder, value, 0, kept);
  return build_concat(builder, high, build_constant(builder, lost, 0));
}

NodeId simplify_arithmetic(Builder *builder, const Node *node) {
  if (node->opcode == OP_ADD)
    return simplify_add(builder, node->operands[0], node->operands[1]);
  if (node->opcode == OP_SUBTRACT)
    return simplify_subtract(builder, node->operands[0], node->operands[1]);
  if (node->opcode == OP_DIVIDE || node->opcode == OP_REMAINDER)
    return simplify_unsigned_divide(builder, node);
  if (opcode_is_multiply(node->opcode))
    return simplify_multiply(builder, node);
  return opcode_is_shift(node->opcode) ? simplify_shift(builder, node) : NO_NODE;
}

static NodeId equal_to_constant(Builder *builder, NodeId value, NodeId constant) {
  const Graph *graph = builder->graph;
  const Node *node = graph_node(graph, value);
  if (node->width == 1)
    return node_is_value(graph, constant, 1) ? value : build_not(builder, value);
  if (adds_constant(graph, value))
    return build_binary(builder, OP_EQUAL, node->operands[0],
                        build_binary(builder, OP_SUBTRACT, constant, node->operands[1]));
  if (node->opcode == OP_SUBTRACT && node_is_value(graph, constant, 0))
    return build_binary(builder, OP_EQUAL, node->operands[0], node->operands[1]);
  if (node->opcode != OP_ZERO_EXTEND && node->opcode != OP_SIGN_EXTEND)
    return NO_NODE;
  NodeId core = build_slice(builder, constant, 0, node_width(graph, node->operands[0]));
  if (build_resize(builder, core, node->width, node->opcode == OP_SIGN_EXTEND) != constant)
    return build_bit(builder, false);
  return build_binary(builder, OP_EQUAL, node->operands[0], core);
}

static NodeId less_than_constant(Builder *builder, Opcode opcode, NodeId value, NodeId constant) {
  const Graph *graph = builder->graph;
  if (node_is_value(graph, constant, 0))
    return opcode == OP_LESS ? build_bit(builder, false) : build_sign_bit(builder, value);
  if (opcode == OP_LESS && node_is_value(graph, constant, 1))
    return build_immediate(builder, OP_EQUAL, value, 0);
  return NO_NODE;
}

// c < x is !(x < c + 1), unless c is the greatest value.
static NodeId constant_less_than(Builder *builder, Opcode opcode, NodeId constant, NodeId value) {
  NodeId successor = build_immediate(builder, OP_ADD, constant, 1);
  NodeId grew = build_binary(builder, opcode, constant, successor);
  if (node_is_value(builder->graph, grew, 0))
    return grew;
  return build_not(builder, build_binary(builder, opcode, value, successor));
}

static NodeId compare_with_constant(Builder *builder, Opcode opcode, NodeId value,
                                    NodeId constant) {
  const Graph *graph = builder->graph;
  const Node *node = graph_node(graph, value);
  if (node->opcode == OP_SELECT && node_is_constant(graph, node->operands[1]) &&
      node_is_constant(graph, node->operands[2])) {
    NodeId if_set = build_binary(builder, opcode, node->operands[1], constant);
    NodeId if_clear = build_binary(builder, opcode, node->operands[2], constant);
    return build_select(builder, node->operands[0], if_set, if_clear);
  }
  return opcode == OP_EQUAL ? equal_to_constant(builder, value, constant)
                            : less_than_constant(builder, opcode, value, constant);
}

NodeId simplify_comparison(Builder *builder, const Node *node) {
  NodeId left = node->operands[0], right = node->operands[1];
  if (node->opcode == OP_NOT_EQUAL)
    return build_not(builder, build_binary(builder, OP_EQUAL, left, right));
  if (node->opcode == OP_LESS_EQUAL || node->opcode == OP_SIGNED_LESS_EQUAL) {
    Opcode strict = node->opcode == OP_LESS_EQUAL ? OP_LESS : OP_SIGNED_LESS;
    return build_not(builder, build_binary(builder, strict, right, left));
  }
  if (left == right)
    return build_bit(builder, node->opcode == OP_EQUAL);
  if (node_is_constant(builder->graph, left))
    return constant_less_than(builder, node->opcode, left, right);
  if (node_is_constant(builder->graph, right))
    return compare_with_constant(builder, node->opcode, left, right);
  return NO_NODE;
}
