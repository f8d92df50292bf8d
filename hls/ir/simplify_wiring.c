// Slices, concatenations and extensions of one another.
#include "ir/simplify.h"

static NodeId slice_of_concat(Builder *builder, const Node *concat, uint32_t low, uint32_t width) {
  NodeId upper = concat->operands[0], lower = concat->operands[1];
  uint32_t split = node_width(builder->graph, lower);
  if (low >= split)
    return build_slice(builder, upper, low - split, width);
  if (low + width <= split)
    return build_slice(builder, lower, low, width);
  NodeId high = build_slice(builder, upper, 0, low + width - split);
  return build_concat(builder, high, build_slice(builder, lower, low, split - low));
}

static NodeId slice_of_extension(Builder *builder, const Node *extension, uint32_t low,
                                 uint32_t width) {
  NodeId core = extension->operands[0];
  uint32_t core_width = node_width(builder->graph, core);
  bool is_signed = extension->opcode == OP_SIGN_EXTEND;
  if (low + width <= core_width)
    return build_slice(builder, core, low, width);
  if (low >= core_width && !is_signed)
    return build_constant(builder, width, 0);
  low = low < core_width ? low : core_width - 1;
  return build_resize(builder, build_slice(builder, core, low, core_width - low), width, is_signed);
}

static NodeId simplify_slice(Builder *builder, const Node *node) {
  const Node *whole = graph_node(builder->graph, node->operands[0]);
  switch (whole->opcode) {
  case OP_SLICE:
    return build_slice(builder, whole->operands[0], whole->attribute + node->attribute,
                       node->width);
  case OP_CONCAT:
    return slice_of_concat(builder, whole, node->attribute, node->width);
  case OP_ZERO_EXTEND:
  case OP_SIGN_EXTEND:
    return slice_of_extension(builder, whole, node->attribute, node->width);
  default:
    return NO_NODE;
  }
}

static NodeId simplify_concat(Builder *builder, const Node *node) {
  const Graph *graph = builder->graph;
  const Node *high = graph_node(graph, node->operands[0]),
             *low = graph_node(graph, node->operands[1]);
  if (node_is_value(graph, node->operands[0], 0))
    return build_resize(builder, node->operands[1], node->width, false);
  if (high->opcode == OP_ZERO_EXTEND || high->opcode == OP_SIGN_EXTEND) {
    NodeId core = build_concat(builder, high->operands[0], node->operands[1]);
    return build_resize(builder, core, node->width, high->opcode == OP_SIGN_EXTEND);
  }
  if (high->opcode == OP_SLICE && low->opcode == OP_SLICE &&
      high->operands[0] == low->operands[0] && high->attribute == low->attribute + low->width)
    return build_slice(builder, low->operands[0], low->attribute, node->width);
  if (high->opcode == OP_CONCAT && low->opcode == OP_CONSTANT &&
      node_is_constant(graph, high->operands[1]))
    return build_concat(builder, high->operands[0],
                        build_concat(builder, high->operands[1], node->operands[1]));
  return NO_NODE;
}

static NodeId simplify_extension(Builder *builder, const Node *node) {
  const Node *inner = graph_node(builder->graph, node->operands[0]);
  if (inner->opcode != OP_ZERO_EXTEND && inner->opcode != node->opcode)
    return NO_NODE;
  return build_resize(builder, inner->operands[0], node->width, inner->opcode == OP_SIGN_EXTEND);
}

NodeId simplify_wiring(Builder *builder, const Node *node) {
  if (node->opcode == OP_AFTER || node_width(builder->graph, node->operands[0]) == node->width)
    return node->operands[0];
  if (node->opcode == OP_SLICE)
    return simplify_slice(builder, node);
  return node->opcode == OP_CONCAT ? simplify_concat(builder, node)
                                   : simplify_extension(builder, node);
}

static uint32_t zeros_below(const Graph *graph, NodeId id) {
  if (node_opcode(graph, id) == OP_ZERO_EXTEND || node_opcode(graph, id) == OP_SIGN_EXTEND)
    id = node_operand(graph, id, 0);
  if (node_opcode(graph, id) != OP_CONCAT || !node_is_value(graph, node_operand(graph, id, 1), 0))
    return 0;
  return node_width(graph, node_operand(graph, id, 1));
}

static NodeId place_below(Builder *builder, NodeId high, NodeId low) {
  const Graph *graph = builder->graph;
  uint32_t room = zeros_below(graph, high);
  uint64_t value;
  bool fits = node_as_unsigned(graph, low, &value)
                  ? room >= 64 || value >> room == 0
                  : node_opcode(graph, low) == OP_ZERO_EXTEND &&
                        node_width(graph, node_operand(graph, low, 0)) <= room;
  if (!room || !fits)
    return NO_NODE;
  NodeId upper = build_slice(builder, high, room, node_width(graph, high) - room);
  return build_concat(builder, upper, build_slice(builder, low, 0, room));
}

NodeId simplify_disjoint(Builder *builder, NodeId left, NodeId right) {
  NodeId joined = place_below(builder, left, right);
  return joined ? joined : place_below(builder, right, left);
}
