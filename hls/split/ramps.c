// Sums and products by a steady value keep their steps modulo 2^width. Any other operation does so
// only until an operand wraps round, carries into other bits, or passes what it is compared with.
#include "split/ramps.h"

#include "support/number.h"

uint64_t ramp_step(const Ramps *ramps, NodeId id) {
  bool is_inside = graph_node(ramps->values->graph, id)->block == ramps->block;
  return is_inside && ramps->is_known[id] ? ramps->steps[id] : 0;
}

static uint32_t width_of(const Ramps *ramps, NodeId id) {
  return node_width(ramps->values->graph, id);
}

static uint64_t value_of(const Ramps *ramps, NodeId id) { return *ramps->values->of[id]; }

static int64_t signed_step(const Ramps *ramps, NodeId id) {
  return signed_value(ramp_step(ramps, id), width_of(ramps, id));
}

static int64_t keep_within(Ramps *ramps, uint64_t start, int64_t step, uint64_t most) {
  if (step && start > most)
    ramps->reach = 0;
  else if (step)
    ramps->reach =
        MIN(ramps->reach, step > 0 ? (most - start) / (uint64_t)step : start / -(uint64_t)step);
  return step;
}

int64_t ramps_keep_within(Ramps *ramps, NodeId id, uint64_t most) {
  return keep_within(ramps, value_of(ramps, id), signed_step(ramps, id),
                     MIN(most, low_mask(width_of(ramps, id))));
}

// Counted from the least number of its width.
static uint64_t rank_of(const Ramps *ramps, NodeId id, bool is_signed) {
  return value_of(ramps, id) ^ (uint64_t)is_signed << (width_of(ramps, id) - 1);
}

// The step of the node when it is extended.
static uint64_t extended_step(Ramps *ramps, NodeId id, bool is_signed) {
  return (uint64_t)keep_within(ramps, rank_of(ramps, id, is_signed), signed_step(ramps, id),
                               low_mask(width_of(ramps, id)));
}

// So that only the low `count` bits change.
static uint64_t step_in_low_bits(Ramps *ramps, NodeId id, uint32_t count) {
  return (uint64_t)keep_within(ramps, value_of(ramps, id) & low_mask(count), signed_step(ramps, id),
                               low_mask(count));
}

static uint64_t give_up(Ramps *ramps) { return ramps->reach = 0; }

void ramps_keep_steady(Ramps *ramps, NodeId id) {
  if (ramp_step(ramps, id))
    give_up(ramps);
}

// The operands keep their order, or stay equal.
static void keep_order(Ramps *ramps, NodeId left, NodeId right, bool is_signed) {
  bool is_rising = rank_of(ramps, left, is_signed) < rank_of(ramps, right, is_signed);
  NodeId low = is_rising ? left : right, high = is_rising ? right : left;
  uint64_t gap = rank_of(ramps, high, is_signed) - rank_of(ramps, low, is_signed);
  int64_t low_step = (int64_t)extended_step(ramps, low, is_signed);
  int64_t high_step = (int64_t)extended_step(ramps, high, is_signed);
  if (!gap && low_step != high_step)
    give_up(ramps);
  else if (low_step > high_step)
    ramps->reach = MIN(ramps->reach, (gap - 1) / ((uint64_t)low_step - (uint64_t)high_step));
}

static uint64_t slice_step(Ramps *ramps, NodeId whole, uint32_t low) {
  if (trailing_zeros(ramp_step(ramps, whole)) >= low)
    return ramp_step(ramps, whole) >> low;
  step_in_low_bits(ramps, whole, low);
  return 0;
}

// Of a product or a bitwise operation, which keeps a step only if one operand is steady.
static uint64_t step_beside_steady(Ramps *ramps, const Node *node) {
  bool is_first_steady = !ramp_step(ramps, node->operands[0]);
  NodeId steady = node->operands[!is_first_steady], moving = node->operands[is_first_steady];
  if (ramp_step(ramps, steady) || !ramps->is_known[steady])
    return give_up(ramps);
  uint64_t value = value_of(ramps, steady);
  if (!opcode_is_multiply(node->opcode)) // the low bits pass unchanged
    return step_in_low_bits(ramps, moving, trailing_zeros(node->opcode == OP_AND ? ~value : value));
  bool is_signed = opcode_is_signed(node->opcode);
  return (width_of(ramps, moving) < node->width ? extended_step(ramps, moving, is_signed)
                                                : ramp_step(ramps, moving)) *
         (is_signed ? (uint64_t)signed_value(value, width_of(ramps, steady)) : value);
}

static uint64_t find_step(Ramps *ramps, const Node *node) {
  NodeId left = node->operands[0], right = node->operands[node->operand_count > 1];
  switch (node->opcode) {
  case OP_ADD:
    return ramp_step(ramps, left) + ramp_step(ramps, right);
  case OP_SUBTRACT:
    return ramp_step(ramps, left) - ramp_step(ramps, right);
  case OP_NOT:
    return -ramp_step(ramps, left);
  case OP_SLICE:
    return slice_step(ramps, left, node->attribute);
  case OP_CONCAT:
    return (ramp_step(ramps, left) << width_of(ramps, right)) + extended_step(ramps, right, false);
  case OP_ZERO_EXTEND:
  case OP_SIGN_EXTEND:
    return extended_step(ramps, left, node->opcode == OP_SIGN_EXTEND);
  case OP_SELECT:
    ramps_keep_steady(ramps, left);
    return ramp_step(ramps, node->operands[value_of(ramps, left) ? 1 : 2]);
  case OP_MULTIPLY:
  case OP_SIGNED_MULTIPLY:
  case OP_AND:
  case OP_OR:
  case OP_XOR:
    return step_beside_steady(ramps, node);
  default:
    if (opcode_traits[node->opcode].kind != KIND_COMPARISON)
      return give_up(ramps);
    keep_order(ramps, left, right, opcode_is_signed(node->opcode));
    return 0;
  }
}

void ramps_follow(Ramps *ramps, NodeId id) {
  const Node *node = graph_node(ramps->values->graph, id);
  bool moves = false;
  for (uint32_t index = 0; index < node->operand_count; index++)
    moves |= ramp_step(ramps, node->operands[index]) != 0;
  ramps->steps[id] =
      moves && ramps->is_known[id] ? find_step(ramps, node) & low_mask(node->width) : 0;
}
