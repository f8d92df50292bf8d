// The operators of `float`, on its bits. front/llvm_float.c puts in the calls.
#include <stdint.h>

enum { EXPONENT_BITS = 8, FRACTION_BITS = 23 };
typedef uint32_t Word;
#define OPERATOR(name) weft_float32_##name

#include "front/library/float_arithmetic.h"
#include "front/library/float_division.h"
#include "front/library/float_order.h"
#include "front/library/float_powers.h"
#include "front/library/float_sine.h"

uint64_t OPERATOR(widen)(Word word) {
  enum { WIDE_BIAS = 1023, WIDE_FRACTION_BITS = 52 };
  Normal normal = normalize(word);
  int field = is_special(word) ? 2 * WIDE_BIAS + 1
              : is_zero(word)  ? 0
                               : normal.exponent + (WIDE_BIAS - BIAS);
  Fraction fraction = normal.significand | (is_nan(word) ? QUIET : 0);
  return JOIN(JOIN((UINT(1))sign_of(word), (UINT(11))field), ALIGN(fraction, WIDE_FRACTION_BITS));
}

// A subnormal double is far too small for its missing leading one to matter.
Word OPERATOR(narrow)(uint64_t wide) {
  enum { WIDE_BIAS = 1023, WIDE_FRACTION_BITS = 52, REACH = 2 * BIAS };
  UINT(11) field = wide >> WIDE_FRACTION_BITS;
  UINT(WIDE_FRACTION_BITS) fraction = wide;
  Exponent exponent = field < WIDE_BIAS - REACH   ? BIAS - REACH
                      : field > WIDE_BIAS + REACH ? BIAS + REACH
                                                  : field - (WIDE_BIAS - BIAS);
  Magnitude magnitude = round_gradually(exponent, JOIN((UINT(1))1, ALIGN(fraction, PRECISION)),
                                        fraction << PRECISION);
  bool is_wide_nan = field == ONES_LIKE(field) && fraction;
  return pack(TOP_BIT(wide),
              is_wide_nan ? INFINITE | QUIET | ALIGN(fraction, FRACTION_BITS) : magnitude);
}
