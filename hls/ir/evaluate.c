#include "ir/evaluate.h"

#include "ir/routine.h"
#include "ir/short_cut.h"
#include "support/number.h"

static uint64_t shift_amount(Bits amount) {
  return bits_is_zero(bits_shift_right(amount, 64, false)) ? amount.words[0] : UINT64_MAX;
}

static Bits negate_if(bool condition, Bits value) { return condition ? bits_negate(value) : value; }

static Bits concatenate(Bits high, Bits low) {
  uint32_t width = high.width + low.width;
  return bits_or(bits_shift_left(bits_resize(high, width, false), low.width),
                 bits_resize(low, width, false));
}

static Bits divide_as_c(Opcode opcode, Bits dividend, Bits divisor) {
  if (bits_is_zero(divisor))
    return divisor;
  bool negative_dividend = opcode_is_signed(opcode) && bits_is_negative(dividend);
  bool negative_divisor = opcode_is_signed(opcode) && bits_is_negative(divisor);
  Bits remainder;
  Bits quotient = bits_divide(negate_if(negative_dividend, dividend),
                              negate_if(negative_divisor, divisor), &remainder);
  if (opcode == OP_DIVIDE || opcode == OP_SIGNED_DIVIDE)
    return negate_if(negative_dividend != negative_divisor, quotient);
  return negate_if(negative_dividend, remainder);
}

static Bits divide_long(Bits dividend, Bits divisor) {
  uint32_t width = MAX(dividend.width, divisor.width);
  Bits remainder;
  Bits quotient = bits_divide(bits_resize(dividend, width, false),
                              bits_resize(divisor, width, false), &remainder);
  return concatenate(bits_resize(remainder, divisor.width, false),
                     bits_resize(quotient, dividend.width, false));
}

Bits evaluate(const Node *node, const Bits *operands) {
  Bits left = operands[0], right = operands[node->operand_count > 1];
  bool is_signed = opcode_is_signed(node->opcode);
  switch (node->opcode) {
  case OP_SLICE:
    return bits_resize(bits_shift_right(left, node->attribute, false), node->width, false);
  case OP_CONCAT:
    return concatenate(left, right);
  case OP_ZERO_EXTEND:
  case OP_SIGN_EXTEND:
  case OP_AFTER:
  case OP_COPY:
  case OP_SUBSCRIPT:
    return bits_resize(left, node->width, is_signed);
  case OP_NOT:
    return bits_not(left);
  case OP_AND:
    return bits_and(left, right);
  case OP_OR:
    return bits_or(left, right);
  case OP_XOR:
    return bits_xor(left, right);
  case OP_SELECT:
    return operands[bits_is_zero(left) ? 2 : 1];
  case OP_ADD:
    return bits_add(left, right);
  case OP_SUBTRACT:
    return bits_subtract(left, right);
  case OP_MULTIPLY:
  case OP_SIGNED_MULTIPLY:
    return bits_multiply(bits_resize(left, node->width, is_signed),
                         bits_resize(right, node->width, is_signed));
  case OP_DIVIDE:
  case OP_SIGNED_DIVIDE:
  case OP_REMAINDER:
  case OP_SIGNED_REMAINDER:
    return divide_as_c(node->opcode, left, right);
  case OP_LONG_DIVIDE:
    return divide_long(left, right);
  case OP_APPLY:
    return routine_evaluate(node->routine, operands);
  case OP_SHIFT_LEFT:
    return bits_shift_left(left, shift_amount(right));
  case OP_SHIFT_RIGHT:
  case OP_SIGNED_SHIFT_RIGHT:
    return bits_shift_right(left, shift_amount(right), is_signed);
  case OP_EQUAL:
  case OP_NOT_EQUAL:
    return bits_from_unsigned(1, bits_equal(left, right) == (node->opcode == OP_EQUAL));
  case OP_LESS:
  case OP_SIGNED_LESS:
    return bits_from_unsigned(1, bits_less(left, right, is_signed));
  case OP_LESS_EQUAL:
  case OP_SIGNED_LESS_EQUAL:
    return bits_from_unsigned(1, !bits_less(right, left, is_signed));
  default:
    fail_internal("%s has no value of its own", opcode_traits[node->opcode].text);
  }
}

static uint64_t evaluate_by_bits(const Node *node, const uint64_t *operands,
                                 const uint32_t *widths) {
  Bits wide[3];
  for (uint32_t index = 0; index < COUNT_OF(wide); index++)
    wide[index] = index < node->operand_count ? bits_from_unsigned(widths[index], operands[index])
                                              : (Bits){0};
  return evaluate(node, wide).words[0];
}

uint64_t evaluate_narrow(const Node *node, const uint64_t *operands, const uint32_t *widths) {
  if (!opcode_has_short_cut(node->opcode))
    return evaluate_by_bits(node, operands, widths);
  uint32_t last = node->operand_count - 1;
  return short_cut_apply(short_cut_of(node, widths[0], widths[last]), operands[0],
                         operands[last > 0], operands[last]);
}
