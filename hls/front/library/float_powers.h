// exp, log and pow, by way of powers of two and logarithms to base 2 in fixed point.
#pragma once

#include "front/library/fixed_point.h"
#include "front/library/float_integers.h"

typedef struct {
  Wide significand;  // with its top bit set, unless the logarithm is zero
  Exponent exponent; // of that bit, without a bias
  bool is_negative;
} Logarithm;

// A power's error is that of its exponent, whose whole part takes up bits.
enum { POWER_BITS = FRACTION_BITS + EXPONENT_BITS + 5 };

static const uint16_t factors[] = {FACTORS};
static const Wide logarithm_coefficients[] = {LOGARITHM_COEFFICIENTS(WIDE)};
static const Wide power_coefficients[] = {POWER_COEFFICIENTS(WIDE)};
#define LOGARITHM_COEFFICIENT(term) logarithm_coefficients[term]
#define POWER_COEFFICIENT(term) power_coefficients[term]

#define LOGARITHM short_logarithm
#define LOGARITHM_BITS WORKING_BITS
#include "front/library/float_logarithm.h"

#define LOGARITHM long_logarithm
#define LOGARITHM_BITS POWER_BITS
#include "front/library/float_logarithm.h" // NOLINT(readability-duplicate-include)

#define ENTRY(high, low) ALIGN(WIDE(high, low), WORKING_BITS + 1)
static const UINT(WORKING_BITS + 1) half_powers[] = {HALF_POWERS(ENTRY)};
#undef ENTRY

// 2 to the power of word x logarithm: a table for the first bits after the point, and a polynomial
// for the rest. `is_huge` makes the product infinite.
static Magnitude raise_two(Word word, Logarithm logarithm, bool is_huge) {
  enum { WHOLE_BITS = EXPONENT_BITS + 1, SIZE_BITS = WHOLE_BITS + WORKING_BITS };
  enum { REST_BITS = WORKING_BITS - TABLE_BITS, TERMS = (WORKING_BITS + 8) / 9 };
  UINT(POWER_BITS) factor = ALIGN(logarithm.significand, POWER_BITS);
  Significand significand = significand_of(word);
  UINT(SIZE_BITS) size = FRACTION_PRODUCT(factor, significand, SIZE_BITS);
  Exponent shift = (Exponent)(BIAS + WHOLE_BITS - 2) - exponent_of(word) - logarithm.exponent;
  size = is_huge || shift < 0 ? ONES_LIKE(size)
         : shift >= SIZE_BITS ? (UINT(SIZE_BITS))0
                              : size >> (UINT(7))shift;
  UINT(SIZE_BITS + 2) power = INVERT_IF(sign_of(word) != logarithm.is_negative, WIDEN(size, 2));
  UINT(REST_BITS) rest = power;
  __auto_type polynomial =
      POLYNOMIAL(POWER_COEFFICIENT, TERMS, rest, TABLE_BITS, false, WORKING_BITS);
  UINT(REST_BITS) growth = polynomial;
  UINT(WORKING_BITS + 1) half = half_powers[(UINT(TABLE_BITS))(power >> REST_BITS)];
  half += FRACTION_PRODUCT(half, growth, REST_BITS + 1);
  return round_gradually((Exponent)(power >> WORKING_BITS) + (Exponent)BIAS,
                         ALIGN(half, PRECISION + 1), true);
}

Word OPERATOR(exp)(Word word) {
  Magnitude power = raise_two(word, (Logarithm){HALF_LOG2_E(WIDE), 0, false}, false);
  return is_nan(word) ? word | QUIET : power;
}

Word OPERATOR(log)(Word word) {
  Logarithm binary = short_logarithm(word);
  UINT(WORKING_BITS) significand = ALIGN(binary.significand, WORKING_BITS);
  UINT(WORKING_BITS + 2) natural = FRACTION_PRODUCT(LOG_2(WIDE), significand, WORKING_BITS + 2);
  Magnitude magnitude =
      round_in_range(binary.exponent + (Exponent)(BIAS - 1), ALIGN(natural, PRECISION + 2), true);
  bool is_extreme = is_zero(word) || is_special(word);
  Word result = pack(binary.is_negative, is_extreme ? INFINITE : word == ONE ? 0 : magnitude);
  return is_nan(word) || (sign_of(word) && !is_zero(word)) ? nan_from(word, word) : result;
}

Word OPERATOR(pow)(Word base, Word power) {
  Logarithm logarithm = long_logarithm(base);
  bool is_extreme = is_zero(base) || is_special(base), is_unit = (Magnitude)base == ONE;
  Magnitude magnitude = raise_two(power, logarithm, is_extreme || is_special(power));
  bool is_whole = field_of(power) >= BIAS && !(power & fractional_bits(power));
  bool is_undefined = is_nan(base) || is_nan(power) || (sign_of(base) && !is_extreme && !is_whole);
  Word result = pack(sign_of(base) && is_whole && is_odd(power), is_unit ? ONE : magnitude);
  result = is_undefined ? nan_from(base, power) : result;
  return is_zero(power) || base == ONE ? ONE : result;
}
