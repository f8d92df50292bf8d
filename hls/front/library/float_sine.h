// sin and cos. The angle is reduced to quarter turns with as many bits of 2/pi as its exponent
// calls for (Payne and Hanek), so the error is the same over the whole range.
#pragma once

#include "front/library/fixed_point.h"

enum {
  // No number lies nearer to a multiple of pi/2 than FRACTION_BITS + 10 places.
  TURN_BITS = 2 * FRACTION_BITS + 15,
  // Below this exponent, sin x rounds to x and cos x to 1.
  LEAST_ANGLE = BIAS - FRACTION_BITS / 2 - 3,
  SINE_BITS = WORKING_BITS + 1,
  SINE_TERMS = (WORKING_BITS + 13) / 12,
};

static const uint64_t two_over_pi[] = {TWO_OVER_PI_WORDS};

// Each term has a table of its own, as wide as that term needs.
#define SINE_TERM_BITS(term) (SINE_BITS - (term) * TABLE_BITS)
#define SINE_ENTRY(term, high, low) ALIGN(WIDE(high, low), GREATER(SINE_TERM_BITS(term), 1))
#define SINE_TABLE(term)                                                                           \
  static const uint64_t sine_terms_##term[] = {SINE_COEFFICIENTS_##term(SINE_ENTRY)}
SINE_TABLE(0);
SINE_TABLE(1);
SINE_TABLE(2);
SINE_TABLE(3);
SINE_TABLE(4);
SINE_TABLE(5);

static Wide sine_coefficient(int term, UINT(TABLE_BITS) index) {
  static const uint64_t *const tables[] = {sine_terms_0, sine_terms_1, sine_terms_2,
                                           sine_terms_3, sine_terms_4, sine_terms_5};
  return (Wide)tables[term][index] << (128 - SINE_TERM_BITS(term));
}

// As a fraction of a turn. Earlier bits of 2/pi would only add whole turns, and later ones too
// little to count.
static Wide reduce_angle(Word word) {
  enum { WINDOW_BITS = TURN_BITS + 2 + PRECISION, WORDS = (WINDOW_BITS + 63 + 63) / 64 };
  ExponentField start = GREATER(field_of(word), (ExponentField)LEAST_ANGLE) +
                        (ExponentField)(TWO_OVER_PI_ZEROS - 2 - BIAS - FRACTION_BITS);
  UINT(64 * WORDS) words = 0;
  for (int index = 0; index < WORDS; index++)
    words = words << 64 | two_over_pi[(start >> 6) + index];
  UINT(WINDOW_BITS) window = ALIGN(ALIGN(words, WINDOW_BITS + 63) << (UINT(6))start, WINDOW_BITS);
  return ALIGN(ALIGN(window * significand_of(word), TURN_BITS + 2), 128);
}

// In a quadrant, sin(x pi/2) is x times a polynomial in x squared, so a small result is as precise
// as a large one.
static Word sine_of_turns(Wide fraction, UINT(2) extra_quadrants, bool negates) {
  UINT(2) quadrant = ALIGN(fraction, 2) + extra_quadrants;
  UINT(TURN_BITS) angle = INVERT_IF(BIT(quadrant, 0), ALIGN(fraction << 2, TURN_BITS));
  UINT(SINE_BITS) coarse = ALIGN(angle, SINE_BITS);
  UINT(SINE_BITS) square = FRACTION_PRODUCT(coarse, coarse, SINE_BITS);
  UINT(SINE_BITS - TABLE_BITS) rest = square;
#define SINE_COEFFICIENT(term) sine_coefficient(term, ALIGN(square, TABLE_BITS))
  __auto_type half_ratio =
      POLYNOMIAL(SINE_COEFFICIENT, SINE_TERMS, rest, TABLE_BITS, true, SINE_BITS);
  Exponent exponent = (Exponent)(BIAS - 1) - NORMALIZE(angle);
  UINT(SINE_BITS + 1) sine = FRACTION_PRODUCT(angle, half_ratio, SINE_BITS + 1);
  return pack(TOP_BIT(quadrant) != negates,
              round_in_range(exponent, ALIGN(sine, PRECISION + 2), true));
}

Word OPERATOR(sine)(Word word, bool is_cosine) {
  Word sine = sine_of_turns(reduce_angle(word), is_cosine, sign_of(word) && !is_cosine);
  bool is_unchanged = field_of(word) < LEAST_ANGLE && !is_cosine;
  return is_special(word) ? nan_from(word, word) : is_unchanged ? word : sine;
}

Word OPERATOR(sin)(Word word) { return OPERATOR(sine)(word, false); }
Word OPERATOR(cos)(Word word) { return OPERATOR(sine)(word, true); }
