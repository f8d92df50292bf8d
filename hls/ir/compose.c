#include "ir/compose.h"

#include "support/number.h"

NodeId build_tree(Builder *builder, Opcode opcode, const NodeId *values, uint32_t count) {
  if (count == 1)
    return values[0];
  uint32_t half = (count + 1) / 2;
  NodeId left = build_tree(builder, opcode, values, half);
  return build_binary(builder, opcode, left,
                      build_tree(builder, opcode, values + half, count - half));
}

// The last condition is never read.
static NodeId choose(Builder *builder, const NodeId *conditions, const NodeId *values,
                     uint32_t count) {
  if (count == 1)
    return values[0];
  uint32_t half = count / 2;
  NodeId condition = build_tree(builder, OP_OR, conditions, half);
  NodeId left = choose(builder, conditions, values, half);
  return build_select(builder, condition, left,
                      choose(builder, conditions + half, values + half, count - half));
}

NodeId build_choice(Builder *builder, ChoiceVector choices) {
  if (choices.count == 1)
    return choices.items[0].value;
  Arena *arena = builder->graph->arena;
  Map positions = {0};
  NodeVector values = {0};
  NodeVector *groups = NEW_ARRAY(arena, NodeVector, choices.count);
  uint32_t commonest = 0;
  FOR_EACH (choice, choices) {
    uint32_t *position = map_slot(arena, &positions, choice->value);
    if (!*position) {
      PUSH(arena, &values, choice->value);
      *position = values.count;
    }
    PUSH(arena, &groups[*position - 1], choice->condition);
    if (groups[*position - 1].count >= groups[commonest].count)
      commonest = *position - 1;
  }
  // The commonest value goes last, where it needs no condition.
  NodeId *conditions = NEW_ARRAY(arena, NodeId, values.count);
  NodeId otherwise = values.items[commonest];
  for (uint32_t from = 0, to = 0; from < values.count; from++)
    if (from != commonest) {
      conditions[to] = build_tree(builder, OP_OR, groups[from].items, groups[from].count);
      values.items[to++] = values.items[from];
    }
  LAST(values) = otherwise;
  return choose(builder, conditions, values.items, values.count);
}

NodeId build_indexed(Builder *builder, const NodeId *values, uint32_t count, NodeId index) {
  if (count == 1)
    return values[0];
  uint32_t bit = index_width(count) - 1, half = 1U << bit;
  NodeId low = build_indexed(builder, values, half, index);
  if (bit >= node_width(builder->graph, index))
    return low;
  NodeId high = build_indexed(builder, values + half, count - half, index);
  return build_select(builder, build_slice(builder, index, bit, 1), high, low);
}

// The carry comes in through an extra low bit. Written as a difference, Yosys puts the plain
// operand on the carry chain's bypass, and the `xor` then shares the adder's LUT.
NodeId build_sum_or_difference(Builder *builder, NodeId base, NodeId subtracts, NodeId value) {
  uint32_t width = node_width(builder->graph, base);
  NodeId adds = build_not(builder, subtracts);
  NodeId flipped = build_binary(builder, OP_XOR, value, build_resize(builder, adds, width, true));
  NodeId left = build_concat(builder, base, build_bit(builder, false));
  return build_slice(builder,
                     build_binary(builder, OP_SUBTRACT, left, build_concat(builder, flipped, adds)),
                     1, width);
}

NodeId build_next_in_cycle(Builder *builder, NodeId counter, uint64_t length) {
  uint32_t width = node_width(builder->graph, counter);
  NodeId next = build_immediate(builder, OP_ADD, counter, 1);
  if (length == UINT64_C(1) << width)
    return next;
  NodeId is_last = build_immediate(builder, OP_EQUAL, counter, (int64_t)length - 1);
  return build_select(builder, is_last, build_constant(builder, width, 0), next);
}
