#include "rtl/sum_shapes.h"

NodeId fence(Graph *logic, NodeId value) {
  NodeId core = node_opcode(logic, value) == OP_ZERO_EXTEND ? node_operand(logic, value, 0) : value;
  if (node_kind(logic, core) != KIND_ARITHMETIC) // a register has come between
    return value;
  Node inverse = {.opcode = OP_NOT,
                  .width = node_width(logic, value),
                  .block = ENTRY_BLOCK,
                  .operand_count = 1,
                  .operands = &value};
  value = graph_add_node(logic, &inverse);
  return graph_add_node(logic, &inverse);
}

NodeId sum_below_shared_sign(Builder *builder, Opcode opcode, NodeId left, NodeId right) {
  uint32_t width = node_width(builder->graph, left), low = width;
  NodeId sign = build_sign_bit(builder, left);
  while (low > 1 && !node_is_constant(builder->graph, sign) &&
         build_slice(builder, left, low - 1, 1) == sign &&
         build_slice(builder, right, low - 1, 1) == sign)
    low--;
  if (low == width)
    return build_binary(builder, opcode, left, right);
  left = build_resize(builder, build_slice(builder, left, 0, low), low + 1, false);
  NodeId sum =
      build_binary(builder, opcode, left,
                   build_resize(builder, build_slice(builder, right, 0, low), low + 1, false));
  return build_resize(builder,
                      opcode == OP_ADD && low + 1 < width ? build_concat(builder, sign, sum) : sum,
                      width, true);
}
