// The fields of one IEEE 754 format, and rounding to it. The file that includes this defines
// EXPONENT_BITS, FRACTION_BITS, the type Word, and OPERATOR, which names what it exports.
// Conditions here are selects, not branches: the Makefile has LLVM flatten them.
#pragma once

#include "front/library/bit_fields.h"

enum {
  PRECISION = FRACTION_BITS + 1,
  BIAS = (1 << (EXPONENT_BITS - 1)) - 1,
  SPECIAL_EXPONENT = 2 * BIAS + 1, // of infinities and NaNs
};

typedef UINT(EXPONENT_BITS) ExponentField;
typedef UINT(FRACTION_BITS) Fraction;
typedef UINT(PRECISION) Significand;
typedef UINT(EXPONENT_BITS + FRACTION_BITS) Magnitude;
typedef _BitInt(EXPONENT_BITS + 3) Exponent; // biased, and beyond the format's range either way
// A significand before rounding, from 1 to 4: a carry, the leading bit, the fraction, a guard bit.
typedef UINT(PRECISION + 2) Unrounded;

#define ONE ((Magnitude)BIAS << FRACTION_BITS)
#define INFINITE ((Magnitude)SPECIAL_EXPONENT << FRACTION_BITS)
#define QUIET ((Word)1 << (FRACTION_BITS - 1))
#define DEFAULT_NAN pack(true, INFINITE | QUIET)

static Word pack(bool is_negative, Magnitude magnitude) {
  return JOIN((UINT(1))is_negative, magnitude);
}

static bool sign_of(Word word) { return TOP_BIT(word); }
static ExponentField field_of(Word word) { return word >> FRACTION_BITS; }
static bool is_special(Word word) { return field_of(word) == SPECIAL_EXPONENT; }
static bool is_nan(Word word) { return is_special(word) && (Fraction)word; }
static bool is_infinite(Word word) { return is_special(word) && !(Fraction)word; }
static bool is_zero(Word word) { return !field_of(word) && !(Fraction)word; }

// A subnormal number has the exponent 1 and no leading one.
static ExponentField exponent_of(Word word) { return field_of(word) | (UINT(1))!field_of(word); }

static Significand significand_of(Word word) {
  return JOIN((UINT(1))(field_of(word) != 0), (Fraction)word);
}

typedef struct {
  Significand significand; // with its top bit set, unless it is zero
  Exponent exponent;
} Normal;

static Normal normalize(Word word) {
  Significand significand = significand_of(word);
  Exponent shift = NORMALIZE(significand);
  return (Normal){significand, exponent_of(word) - shift};
}

// The result where an operand is a NaN or the operation is invalid, as on SSE.
static Word nan_from(Word left, Word right) {
  return is_nan(left) ? left | QUIET : is_nan(right) ? right | QUIET : DEFAULT_NAN;
}

// To nearest, ties to even. The exponent is at least 1. `is_inexact` says that ones follow the
// guard bit. A carry out of the fraction steps the exponent, up to infinity.
static Magnitude round_in_range(Exponent exponent, Unrounded value, bool is_inexact) {
  bool carries = TOP_BIT(value);
  UINT(PRECISION) kept = carries ? value >> 1 : value;
  is_inexact = is_inexact || (carries && BIT(value, 0));
  ExponentField field = carries ? exponent + (Exponent)1 : BIT(value, PRECISION) ? exponent : 0;
  bool overflows = carries ? exponent >= SPECIAL_EXPONENT - 1 : exponent >= SPECIAL_EXPONENT;
  UINT(1) rounds_up = BIT(kept, 0) && (is_inexact || BIT(kept, 1));
  return overflows ? INFINITE : JOIN(field, (Fraction)(kept >> 1)) + rounds_up;
}

// The same for any exponent.
static Magnitude round_gradually(Exponent exponent, Unrounded value, bool is_inexact) {
  bool underflows = exponent < 1;
  UINT(6) shift = !underflows ? 0 : exponent < -FRACTION_BITS - 1 ? PRECISION + 2 : 1 - exponent;
  Word wide = value;
  return round_in_range(underflows ? 1 : exponent, wide >> shift,
                        is_inexact || LOSES_BITS(wide, shift));
}
