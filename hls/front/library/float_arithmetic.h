// Sums and products, arranged for the least depth.
#pragma once

#include "front/library/float_format.h"

enum { SHIFT_BITS = BIT_LENGTH(PRECISION + 1) };

// A carry, a significand and two guard bits.
typedef UINT(PRECISION + 3) Sum;
// A significand and one guard bit.
typedef UINT(PRECISION + 1) Difference;

// The bits shifted out of the smaller operand never enter the adder: they can only break a tie.
typedef struct {
  bool has_lost_bits, subtracts;
} Tie;

static bool rounds_up(Sum sum, int guard, Tie tie) {
  bool is_past_half = sum & (Sum)LOW_ONES(guard);
  return BIT(sum, guard) &&
         (is_past_half || (tie.has_lost_bits ? !tie.subtracts : BIT(sum, guard + 1)));
}

// For a sum that lost at most its leading bit.
static Magnitude round_sum(ExponentField exponent, Sum sum, Tie tie) {
  bool carries = TOP_BIT(sum), has_top = BIT(sum, PRECISION + 1);
  bool stays = has_top || !tie.subtracts; // a sum of subnormal numbers is in place without it
  ExponentField field = carries   ? exponent + (UINT(1))1
                        : has_top ? exponent
                                  : exponent - (UINT(1))1;
  Fraction fraction = carries ? sum >> 3 : stays ? sum >> 2 : sum >> 1;
  bool step = carries   ? rounds_up(sum, 2, tie)
              : has_top ? rounds_up(sum, 1, tie)
                        : rounds_up(sum, 0, tie);
  return carries && exponent == SPECIAL_EXPONENT - 1 ? INFINITE
                                                     : JOIN(field, fraction) + (UINT(1))step;
}

// For a difference that cancels, and so is exact. A one at the place of the least exponent ends the
// count of zeros there.
static Magnitude normalize_difference(ExponentField exponent, Difference difference) {
  ExponentField limit = exponent - (UINT(1))1;
  Difference stop = limit > PRECISION ? 1 : ((Word)1 << PRECISION) >> (UINT(SHIFT_BITS))limit;
  UINT(SHIFT_BITS) count = __builtin_clzg(difference | stop);
  difference <<= count;
  return JOIN(TOP_BIT(difference) ? exponent - count : (ExponentField)0,
              (Fraction)(difference >> 1));
}

// A result needs either a long shift before the adder and rounding after it, or a long shift after
// it, so the two have an adder each. An infinity or NaN passes through as the larger operand, with
// nothing added to it.
Word OPERATOR(add)(Word left, Word right, bool negates_right) {
  bool subtracts = (sign_of(left) != sign_of(right)) != negates_right;
  bool is_left_smaller = (Magnitude)left < (Magnitude)right;
  bool swaps = is_left_smaller && !is_nan(left);
  Significand larger = swaps ? significand_of(right) : significand_of(left);
  Significand smaller = is_left_smaller ? significand_of(left) : significand_of(right);
  ExponentField exponent = swaps ? exponent_of(right) : exponent_of(left);
  ExponentField distance = is_left_smaller ? exponent_of(right) - exponent_of(left)
                                           : exponent_of(left) - exponent_of(right);
  UINT(SHIFT_BITS) shift = distance;
  Word unaligned = WIDEN(smaller, 2) << 2;
  bool has_special = is_special(left) || is_special(right);
  bool is_ignored = distance >> SHIFT_BITS || has_special;
  Sum aligned = is_ignored ? 0 : unaligned >> shift;
  Sum sum = ((Sum)larger << 2) + (subtracts ? -aligned : aligned);
  Magnitude rounded = round_sum(exponent, sum, (Tie){LOSES_BITS(unaligned, shift), subtracts});

  Difference near = smaller;
  near = ((Difference)larger << 1) - (BIT(distance, 0) ? near : near << 1);
  bool cancels = subtracts && distance < 2 && !has_special && !TOP_BIT(near);
  Magnitude magnitude = cancels ? normalize_difference(exponent, near) : rounded;

  bool has_nan = is_nan(left) || is_nan(right);
  bool is_invalid = subtracts && is_infinite(left) && is_infinite(right);
  bool is_negative = swaps ? sign_of(right) != (negates_right && !has_nan) : sign_of(left);
  return pack(is_invalid || (is_negative && (!subtracts || sum)), magnitude) |
         (has_nan || is_invalid ? QUIET : 0);
}

// A bit or two beyond whole rows of DSP blocks are cheaper as sums than as another row.
static UINT(128) multiply_significands(Significand left, Significand right) {
  enum { SPARE_BITS = PRECISION % ROW_BITS <= 2 ? PRECISION % ROW_BITS : 0 };
  UINT(PRECISION + SPARE_BITS) rest = 0;
  for (int bit = 0; bit < SPARE_BITS; bit++)
    rest += BIT(right, bit) ? WIDEN(left, SPARE_BITS) << bit : 0;
  __auto_type rows = PRODUCT(left, ALIGN(right, PRECISION - SPARE_BITS)) + (rest >> SPARE_BITS);
  return WIDEN(rows, SPARE_BITS) << SPARE_BITS | (rest & (UINT(2))LOW_ONES(SPARE_BITS));
}

// The zeros of a subnormal operand are counted while the multiplier works. One shift then both
// takes them out and makes a result subnormal. Two subnormal operands give zero whatever the count.
Word OPERATOR(multiply)(Word left, Word right) {
  typedef UINT(2 * PRECISION + 1) Product;
  typedef UINT(BIT_LENGTH(2 * PRECISION)) Shift;
  Significand subnormal = field_of(left) ? significand_of(right) : significand_of(left);
  Exponent zeros = NORMALIZE(subnormal);
  Exponent room = (Exponent)exponent_of(left) + exponent_of(right) - (Exponent)(BIAS + 1);
  bool is_tiny = room < zeros, vanishes = room < -PRECISION - 1;
  Shift shift = !is_tiny ? FRACTION_BITS - zeros : vanishes ? 0 : FRACTION_BITS - room;
  Product product = multiply_significands(significand_of(left), significand_of(right)) << 1;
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
