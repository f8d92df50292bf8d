// Rounding to whole numbers, and conversions to and from integers.
#pragma once

#include "front/library/float_format.h"

// The bits of a number from 1 up that lie after the point.
static Magnitude fractional_bits(Word word) {
  UINT(BIT_LENGTH(FRACTION_BITS)) places = field_of(word) - (ExponentField)BIAS;
  return field_of(word) >= BIAS + FRACTION_BITS ? 0 : (Word)ONES_LIKE((Fraction)0) >> places;
}

// Whether the whole part of such a number is odd. That of 1 ends in the exponent, which is odd too.
static bool is_odd(Word word) {
  Magnitude fraction = fractional_bits(word);
  return field_of(word) <= BIAS + FRACTION_BITS && word & ((fraction << 1 | 1) ^ fraction);
}

// Adds to the magnitude and clears what follows the point. Below 1 the result is 0 or 1.
static Word round_by(Word word, Magnitude addend, bool small_rounds_up) {
  Magnitude whole = ((Magnitude)word + addend) & ~fractional_bits(word);
  return pack(sign_of(word), field_of(word) >= BIAS ? whole
                             : small_rounds_up      ? ONE
                                                    : 0) |
         (is_nan(word) ? QUIET : 0);
}

static Word round_outwards_if(Word word, bool condition) {
  return round_by(word, condition ? fractional_bits(word) : 0, condition && !is_zero(word));
}

Word OPERATOR(trunc)(Word word) { return round_outwards_if(word, false); }
Word OPERATOR(floor)(Word word) { return round_outwards_if(word, sign_of(word)); }
Word OPERATOR(ceil)(Word word) { return round_outwards_if(word, !sign_of(word)); }

Word OPERATOR(round)(Word word) {
  Magnitude fraction = fractional_bits(word);
  return round_by(word, fraction ^ fraction >> 1, field_of(word) == BIAS - 1);
}

Word OPERATOR(rint)(Word word) {
  Magnitude fraction = fractional_bits(word);
  return round_by(word, (fraction >> 1) + (UINT(1))(BIT(fraction, 0) && is_odd(word)),
                  field_of(word) == BIAS - 1 && (Fraction)word);
}

// As a vector, 128 bits are passed and returned in one piece.
typedef uint64_t Integer128 __attribute__((vector_size(16)));

// A number beyond the integer's range, which C leaves undefined, gives some value.
#define INTEGER_CONVERSIONS(width, Integer)                                                        \
  Integer OPERATOR(to_integer##width)(Word word) {                                                 \
    UINT(__builtin_ctz(width)) shift = BIAS + width - 1 - field_of(word);                          \
    UINT(width) whole = field_of(word) < BIAS ? 0 : ALIGN(significand_of(word), width) >> shift;   \
    return __builtin_bit_cast(Integer, sign_of(word) ? -whole : whole);                            \
  }                                                                                                \
                                                                                                   \
  Word OPERATOR(from_integer##width)(Integer integer, bool is_signed) {                            \
    UINT(width) whole = __builtin_bit_cast(UINT(width), integer);                                  \
    bool is_negative = is_signed && TOP_BIT(whole);                                                \
    whole = is_negative ? -whole : whole;                                                          \
    Exponent exponent = (Exponent)(BIAS + width - 1) - NORMALIZE(whole);                           \
    bool is_inexact = (UINT(width))(WIDEN(whole, PRECISION) << (PRECISION + 1));                   \
    return pack(is_negative, round_in_range(exponent, ALIGN(whole, PRECISION + 1), is_inexact));   \
  }

INTEGER_CONVERSIONS(32, uint32_t)
INTEGER_CONVERSIONS(64, uint64_t)
INTEGER_CONVERSIONS(128, Integer128)

uint64_t OPERATOR(lround)(Word word) { return OPERATOR(to_integer64)(OPERATOR(round)(word)); }
uint64_t OPERATOR(lrint)(Word word) { return OPERATOR(to_integer64)(OPERATOR(rint)(word)); }
