// Quotients and square roots, some 14 bits a step. Each digit is the remainder times a short
// reciprocal from a table. It is never too large and at most one too small, so remainders stay
// positive and one comparison at the end makes the result exact.
#pragma once

#include "float_tables.h"
#include "front/library/float_format.h"

enum { DIGIT_BITS = 14 };

// Tangents to the curve, which lie below it: a value above a slope.
static const uint32_t reciprocal_tangents[] = {RECIPROCAL_TANGENTS};
static const uint32_t root_tangents[] = {RECIPROCAL_ROOT_TANGENTS};

// With TANGENT_BITS after the point, at a distance with TANGENT_DISTANCE_BITS after the point.
static uint64_t follow_tangent(uint32_t tangent, uint64_t distance) {
  uint64_t fall = (tangent & LOW_ONES(SLOPE_BITS)) * distance;
  return ((tangent >> SLOPE_BITS) - (fall >> (SLOPE_BITS + TANGENT_DISTANCE_BITS - TANGENT_BITS))) &
         LOW_ONES(TANGENT_BITS);
}

// The remainder has `width` bits, and the digit is that fraction, times the reciprocal, in `bits`.
static uint64_t choose_digit(uint64_t remainder, int width, uint64_t reciprocal, int bits) {
  return (remainder >> (width - ROW_BITS)) * reciprocal >> (ROW_BITS + TANGENT_BITS - bits);
}

static Magnitude divide_normal(Normal dividend, Normal divisor) {
  enum {
    STEPS = (PRECISION + DIGIT_BITS) / DIGIT_BITS,
    STEP_BITS = (PRECISION + STEPS) / STEPS,
    SPARE_BITS = STEPS * STEP_BITS - PRECISION - 1,
    DISTANCE_BITS = TANGENT_DISTANCE_BITS - TANGENT_INDEX_BITS,
  };
  uint64_t place = ALIGN((Fraction)divisor.significand, TANGENT_DISTANCE_BITS);
  uint64_t reciprocal =
      follow_tangent(reciprocal_tangents[place >> DISTANCE_BITS], place & LOW_ONES(DISTANCE_BITS));
  uint64_t remainder = dividend.significand, quotient = 0;
  for (int step = 0; step < STEPS; step++) {
    uint64_t digit =
        choose_digit(remainder, PRECISION + 1, reciprocal, STEP_BITS + 2) & LOW_ONES(STEP_BITS + 1);
    remainder = ((remainder << STEP_BITS) - digit * divisor.significand) & LOW_ONES(PRECISION + 1);
    quotient = (quotient << STEP_BITS) + digit;
  }
  quotient += remainder >= divisor.significand;
  bool is_inexact =
      (remainder && remainder != divisor.significand) || quotient & LOW_ONES(SPARE_BITS);
  return round_gradually(dividend.exponent - divisor.exponent + (Exponent)(BIAS - 1),
                         quotient >> SPARE_BITS, is_inexact);
}

Word OPERATOR(divide)(Word left, Word right) {
  Magnitude magnitude = divide_normal(normalize(left), normalize(right));
  bool is_huge = is_special(left) || is_zero(right), is_tiny = is_zero(left) || is_special(right);
  if (is_nan(left) || is_nan(right) || (is_huge && is_tiny))
    return nan_from(left, right);
  return pack(sign_of(left) != sign_of(right), is_huge ? INFINITE : is_tiny ? 0 : magnitude);
}

// Of a radicand from 1 to 4, rounded. A root is never halfway between two numbers.
static uint64_t rounded_root(UINT(PRECISION + 1) radicand, uint64_t reciprocal) {
  uint64_t root =
      choose_digit(radicand, PRECISION + 1, reciprocal, DIGIT_BITS + 2) & LOW_ONES(DIGIT_BITS + 1);
  __auto_type padded = ALIGN(radicand, 2 * PRECISION + 2);
  uint64_t remainder =
      ((uint64_t)(padded >> 2 * (PRECISION - DIGIT_BITS)) - root * root) & LOW_ONES(DIGIT_BITS + 3);
  // The short step comes first, while the root is still too coarse for a whole digit.
  for (int step = (PRECISION - 1) / DIGIT_BITS - 1; step >= 0; step--) {
    int places = PRECISION - step * DIGIT_BITS, bits = LESSER(places - DIGIT_BITS, DIGIT_BITS);
    uint64_t digit =
        choose_digit(remainder, places - bits + 3, reciprocal, bits + 2) & LOW_ONES(bits + 1);
    uint64_t next_bits = (uint64_t)(padded >> 2 * (PRECISION - places)) & LOW_ONES(2 * bits);
    remainder = remainder << 2 * bits | next_bits;
    remainder = (remainder - digit * (root << (bits + 1) | digit)) & LOW_ONES(places + 3);
    root = ((root << bits) + digit) & LOW_ONES(places + 1);
  }
  return (root + 1 + (remainder > 2 * root)) >> 1;
}

Word OPERATOR(sqrt)(Word word) {
  enum { DISTANCE_BITS = TANGENT_DISTANCE_BITS - TANGENT_INDEX_BITS + 1 };
  Normal normal = normalize(word);
  UINT(1) is_doubled = !BIT(normal.exponent, 0);
  uint64_t place = JOIN(is_doubled, ALIGN((Fraction)normal.significand, TANGENT_DISTANCE_BITS));
  uint64_t reciprocal =
      follow_tangent(root_tangents[place >> DISTANCE_BITS], place & LOW_ONES(DISTANCE_BITS));
  __auto_type radicand = WIDEN(normal.significand, 1);
  Magnitude root = rounded_root(is_doubled ? radicand << 1 : radicand, reciprocal);
  ExponentField field = (normal.exponent + (Exponent)(BIAS - 2)) >> 1; // the leading one adds 1
  if (is_nan(word) || (sign_of(word) && !is_zero(word)))
    return nan_from(word, word);
  return is_special(word) || is_zero(word) ? word : JOIN(field, (Fraction)0) + root;
}

// The one operator with a loop: a step for each power of two between its operands.
Word OPERATOR(fmod)(Word left, Word right) {
  Normal dividend = normalize(left), divisor = normalize(right);
  bool is_invalid = is_special(left) || is_zero(right) || is_nan(right);
  bool is_smaller = (Magnitude)left < (Magnitude)right;
  UINT(PRECISION + 1) doubled = dividend.significand;
  Exponent steps = is_invalid || is_smaller ? 0 : dividend.exponent - divisor.exponent;
  do {
    doubled = (doubled >= divisor.significand ? doubled - divisor.significand : doubled) << 1;
  } while (steps--);
  Significand remainder = doubled >> 1;
  Exponent exponent = divisor.exponent - NORMALIZE(remainder);
  Magnitude magnitude = round_gradually(exponent, (Unrounded)remainder << 1, false);
  return is_invalid ? nan_from(left, right) : is_smaller ? left : pack(sign_of(left), magnitude);
}
