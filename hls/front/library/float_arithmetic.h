// Sums and products, arranged for the least depth.
#pragma once

#include "front/library/float_format.h"

// A carry, a significand and two guard bits.
typedef UINT(PRECISION + 3) Sum;

// For a sum that lost at most its leading bit. The bits shifted out of the smaller operand never
// enter the adder: they can only break a tie, away from the sum that was computed.
static Magnitude round_sum(ExponentField exponent, Sum sum, bool has_lost_bits, bool subtracts) {
  bool carries = TOP_BIT(sum), keeps_top = BIT(sum, PRECISION + 1);
  UINT(PRECISION) kept = carries ? sum >> 2 : keeps_top ? sum >> 1 : sum;
  bool is_past_half = carries ? (sum & 3) != 0 : keeps_top && BIT(sum, 0);
  UINT(1) rounds_up = BIT(kept, 0) && (is_past_half || (has_lost_bits ? !subtracts : BIT(kept, 1)));
  ExponentField field = carries     ? exponent + (UINT(1))1
                        : keeps_top ? exponent
                                    : exponent - (UINT(1))1;
  bool overflows = carries && exponent == SPECIAL_EXPONENT - 1;
  return JOIN(field, overflows ? (Fraction)0 : (Fraction)(kept >> 1)) +
         (UINT(1))(rounds_up && !overflows);
}

// For a sum that cancels or is subnormal, and so is exact.
static Magnitude normalize_sum(ExponentField exponent, Sum sum) {
  UINT(PRECISION + 1) value = sum >> 1;
  ExponentField limit = exponent - (UINT(1))1;
  ExponentField field = exponent - NORMALIZE_WITHIN(value, limit);
  return JOIN(TOP_BIT(value) ? field : (ExponentField)0, (Fraction)(value >> 1));
}

// An infinity or NaN passes through as the larger operand, with nothing added to it.
static Word add_or_subtract(Word left, Word right, bool negates_right) {
  enum { SHIFT_BITS = 32 - __builtin_clz(PRECISION + 1) };
  bool subtracts = (sign_of(left) != sign_of(right)) != negates_right;
  bool swaps = (Magnitude)left < (Magnitude)right && !is_nan(left);
  Significand larger = swaps ? significand_of(right) : significand_of(left);
  Significand smaller = swaps ? significand_of(left) : significand_of(right);
  ExponentField exponent = swaps ? exponent_of(right) : exponent_of(left);
  ExponentField distance =
      swaps ? exponent_of(right) - exponent_of(left) : exponent_of(left) - exponent_of(right);
  UINT(SHIFT_BITS) shift = distance;
  Word unaligned = WIDEN(smaller, 2) << 2;
  bool is_ignored = distance >> SHIFT_BITS || is_special(left) || is_special(right);
  Sum aligned = is_ignored ? 0 : unaligned >> shift;
  Sum sum = ((Sum)larger << 2) + (subtracts ? -aligned : aligned);

  bool needs_rounding = sum >> (PRECISION + 1) || BIT(sum, 0);
  Magnitude magnitude = needs_rounding
                            ? round_sum(exponent, sum, LOSES_BITS(unaligned, shift), subtracts)
                            : normalize_sum(exponent, sum);
  bool has_nan = is_nan(left) || is_nan(right);
  bool is_invalid = subtracts && is_infinite(left) && is_infinite(right);
  bool is_negative = swaps ? sign_of(right) != (negates_right && !has_nan) : sign_of(left);
  return pack(is_invalid || (is_negative && (!subtracts || sum)), magnitude) |
         (has_nan || is_invalid ? QUIET : 0);
}

Word OPERATOR(add)(Word left, Word right) { return add_or_subtract(left, right, false); }
Word OPERATOR(subtract)(Word left, Word right) { return add_or_subtract(left, right, true); }

// The zeros of a subnormal operand are counted while the multiplier works. One shift then both
// takes them out and makes a result subnormal. Two subnormal operands give zero whatever the count.
Word OPERATOR(multiply)(Word left, Word right) {
  Significand subnormal = field_of(left) ? significand_of(right) : significand_of(left);
  Exponent zeros = NORMALIZE(subnormal);
  Exponent room = (Exponent)exponent_of(left) + exponent_of(right) - (Exponent)(BIAS + 1);
  bool is_tiny = room < zeros, vanishes = room < -PRECISION - 1;
  UINT(32 - __builtin_clz(2 * PRECISION))
  shift = !is_tiny   ? FRACTION_BITS - zeros
          : vanishes ? 0
                     : FRACTION_BITS - room;
  __auto_type product = JOIN(PRODUCT(significand_of(left), significand_of(right)), (UINT(1))0);
  Magnitude magnitude = round_in_range(is_tiny ? 1 : room - zeros + (Exponent)1, product >> shift,
                                       LOSES_BITS(product, shift));
  bool has_special = is_special(left) || is_special(right);
  bool has_zero = is_zero(left) || is_zero(right);
  if (is_nan(left) || is_nan(right) || (has_special && has_zero))
    return nan_from(left, right);
  return pack(sign_of(left) != sign_of(right), has_special            ? INFINITE
                                               : has_zero || vanishes ? 0
                                                                      : magnitude);
}
