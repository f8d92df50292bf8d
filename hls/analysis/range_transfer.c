#include "analysis/range_transfer.h"

#include "analysis/predicates.h"
#include "support/number.h"

#define BEYOND ((Integer)1 << 100) // any value

static Range refine_by_equality(Range range, Range other, bool is_set) {
  if (is_set)
    return other.high - other.low < range.high - range.low ? other : range;
  if (other.low != other.high || range.low == range.high)
    return range;
  if (range_contains(range_between(range.width, range.low, range.low), other))
    return range_between(range.width, range.low + 1, range.high);
  if (range_contains(range_between(range.width, range.high, range.high), other))
    return range_between(range.width, range.low, range.high - 1);
  return range;
}

static Range refine_by_literal(const Graph *graph, const Range *ranges, NodeId value, Range range,
                               Literal literal) {
  const Node *test = graph_node(graph, literal.node);
  if (test->opcode == OP_SLICE && test->operands[0] == value && test->attribute == range.width - 1)
    return range_clamp(range, true, literal.is_set ? -BEYOND : 0, literal.is_set ? -1 : BEYOND);
  if (node_kind(graph, literal.node) != KIND_COMPARISON ||
      (test->operands[0] != value && test->operands[1] != value))
    return range;
  bool is_left = test->operands[0] == value, is_signed = opcode_is_signed(test->opcode);
  Range other = ranges[test->operands[is_left]];
  if (test->opcode == OP_EQUAL)
    return refine_by_equality(range, other, literal.is_set);
  other = range_read_as(other, is_signed);
  if (is_left == literal.is_set)
    return range_clamp(range, is_signed, -BEYOND, other.high - literal.is_set);
  return range_clamp(range, is_signed, other.low + literal.is_set, BEYOND);
}

Range range_refine(const Graph *graph, const Range *ranges, NodeId value, Range range,
                   NodeId condition, bool is_set) {
  if (range.width > WIDEST_RANGE || range.low == range.high)
    return range;
  const Node *node = graph_node(graph, value);
  bool is_offset = node->opcode == OP_ADD && node_is_constant(graph, node->operands[1]);
  uint32_t zeros = range.zeros;
  Literals literals = condition_literals(graph, condition, is_set);
  FOR_EACH (literal, literals) {
    range = refine_by_literal(graph, ranges, value, range, *literal);
    if (is_offset) { // the test may be of the value before a constant was added
      Range offset = ranges[node->operands[1]];
      Range before = range_add(range, range_negate(offset));
      range =
          range_add(refine_by_literal(graph, ranges, node->operands[0], before, *literal), offset);
    }
  }
  range.zeros = MAX(range.zeros, zeros);
  return range;
}

static Range shifted_right(uint32_t width, Range value, Range amount) {
  int least = (int)MIN(amount.low, WIDEST_RANGE), most = (int)MIN(amount.high, WIDEST_RANGE);
  Range result = range_between(width, MIN(value.low >> least, value.low >> most),
                               MAX(value.high >> least, value.high >> most));
  return range_with_zeros(result, value.zeros > (uint32_t)most ? value.zeros - (uint32_t)most : 0);
}

static Range shifted_left(uint32_t width, Range value, Range amount) {
  if (amount.high >= WIDEST_RANGE)
    return range_with_zeros(range_full(width), value.zeros);
  Range factor = {(Integer)1 << (int)amount.low, (Integer)1 << (int)amount.high, width,
                  (uint32_t)amount.low};
  return range_multiply(width, range_nearest_zero(value), factor);
}

static Range bitwise(Opcode opcode, Range left, Range right) {
  uint32_t width = left.width;
  uint32_t bits = MAX(range_bits(left, false), range_bits(right, false));
  uint32_t signed_bits = MAX(range_bits(left, true), range_bits(right, true));
  Range result = range_between(width, 0, (Integer)low_mask(bits));
  if (opcode == OP_AND)
    result = range_between(width, 0,
                           MIN(range_read_as(left, false).high, range_read_as(right, false).high));
  if (signed_bits < range_bits(result, false))
    result = range_between(width, -((Integer)1 << (signed_bits - 1)),
                           (Integer)low_mask(signed_bits - 1));
  return range_with_zeros(result, opcode == OP_AND ? MAX(left.zeros, right.zeros)
                                                   : MIN(left.zeros, right.zeros));
}

static Range divided(const Node *node, Range left, Range right) {
  bool is_signed = opcode_is_signed(node->opcode);
  left = range_read_as(left, is_signed);
  right = range_read_as(right, is_signed);
  if (node->opcode == OP_REMAINDER || node->opcode == OP_SIGNED_REMAINDER) {
    Integer most = MAX(MAX(right.high, -right.low) - 1, 0);
    return range_between(node->width, MAX(MIN(left.low, 0), -most), MIN(MAX(left.high, 0), most));
  }
  Integer least_divisor = MAX(right.low, 1), most = MAX(left.high, -left.low);
  if (right.low < 0)
    return range_between(node->width, -most, most);
  return range_between(node->width, MIN(left.low, 0) / least_divisor,
                       MAX(left.high, 0) / least_divisor);
}

static Range compared(Opcode opcode, Range left, Range right) {
  for (int is_signed = 0; is_signed < 2; is_signed++) {
    Range one = range_read_as(left, is_signed), other = range_read_as(right, is_signed);
    if (opcode == OP_EQUAL && (one.high < other.low || other.high < one.low))
      return range_of_constant(1, 0);
    if (opcode != OP_EQUAL && is_signed == opcode_is_signed(opcode) &&
        (one.high < other.low || one.low >= other.high))
      return range_of_constant(1, one.high < other.low);
  }
  return range_full(1);
}

static Range selected(const Graph *graph, const Range *ranges, const Node *node) {
  NodeId condition = node->operands[0];
  Range sides[2];
  for (uint32_t side = 0; side < 2; side++) {
    NodeId value = node->operands[2 - side];
    sides[side] = range_refine(graph, ranges, value, ranges[value], condition, side);
  }
  if (ranges[condition].low == ranges[condition].high)
    return sides[ranges[condition].low & 1];
  return range_join(sides[0], sides[1]);
}

static Range multiplied(const Node *node, Range left, Range right) {
  bool is_signed = opcode_is_signed(node->opcode);
  left = left.width == node->width ? range_nearest_zero(left) : range_read_as(left, is_signed);
  right = right.width == node->width ? range_nearest_zero(right) : range_read_as(right, is_signed);
  return range_multiply(node->width, left, right);
}

static Range concatenated(uint32_t width, Range high, Range low) {
  Integer scale = (Integer)1 << low.width;
  low = range_read_as(low, false);
  return range_with_zeros(
      range_between(width, high.low * scale + low.low, high.high * scale + low.high),
      low.zeros == low.width ? low.width + high.zeros : low.zeros);
}

Range range_of_operation(const Graph *graph, const Range *ranges, NodeId id) {
  const Node *node = graph_node(graph, id);
  Range left = ranges[node->operands[0]], right = ranges[node->operands[node->operand_count > 1]];
  if (MAX(node->width, MAX(left.width, right.width)) > WIDEST_RANGE)
    return range_full(node->width);
  switch (node->opcode) {
  case OP_SLICE:
    return shifted_right(node->width, left,
                         (Range){.low = node->attribute, .high = node->attribute});
  case OP_CONCAT:
    return concatenated(node->width, left, right);
  case OP_ZERO_EXTEND:
  case OP_SIGN_EXTEND:
    left = range_read_as(left, node->opcode == OP_SIGN_EXTEND);
    return range_with_zeros(range_between(node->width, left.low, left.high), left.zeros);
  case OP_NOT:
    return range_between(node->width, -1 - left.high, -1 - left.low);
  case OP_AND:
  case OP_OR:
  case OP_XOR:
    return bitwise(node->opcode, left, right);
  case OP_SELECT:
    return selected(graph, ranges, node);
  case OP_ADD:
    return range_add(left, right);
  case OP_SUBTRACT:
    return range_add(left, range_negate(right));
  case OP_MULTIPLY:
  case OP_SIGNED_MULTIPLY:
    return multiplied(node, left, right);
  case OP_DIVIDE:
  case OP_SIGNED_DIVIDE:
  case OP_REMAINDER:
  case OP_SIGNED_REMAINDER:
    return divided(node, left, right);
  case OP_SHIFT_LEFT:
    return shifted_left(node->width, left, range_read_as(right, false));
  case OP_SHIFT_RIGHT:
  case OP_SIGNED_SHIFT_RIGHT:
    return shifted_right(node->width, range_read_as(left, opcode_is_signed(node->opcode)),
                         range_read_as(right, false));
  case OP_EQUAL:
  case OP_LESS:
  case OP_SIGNED_LESS:
    return compared(node->opcode, left, right);
  default:
    return range_full(node->width);
  }
}
