// Comparisons, classes and signs. The masks are constants, so only the tests that they name remain.
#pragma once

#include "front/library/float_format.h"

// One comparator serves both signs: the extra low bit makes it "at most" for negative operands.
static bool is_below(Word left, Word right) {
  bool is_nearer_zero =
      JOIN((Magnitude)left, (UINT(1))0) < JOIN((Magnitude)right, (UINT(1))sign_of(left));
  return sign_of(left) != sign_of(right) ? sign_of(left) && !(is_zero(left) && is_zero(right))
                                         : is_nearer_zero != sign_of(left);
}

// The mask is the predicate of LLVM's fcmp.
bool OPERATOR(compare)(Word left, Word right, uint32_t mask) {
  enum { EQUAL, ABOVE, BELOW, UNORDERED };
  bool if_equal = BIT(mask, EQUAL), if_above = BIT(mask, ABOVE), if_below = BIT(mask, BELOW);
  bool is_equal = left == right || (is_zero(left) && is_zero(right));
  bool ordered = is_below(right, left) == if_above;
  ordered = if_equal == if_above ? is_below(left, right) == if_below : ordered;
  ordered = if_above == if_below ? (is_equal ? if_equal : if_above) : ordered;
  return is_nan(left) || is_nan(right) ? BIT(mask, UNORDERED) : ordered;
}

// The mask is that of llvm.is.fpclass: two kinds of NaN, then from -infinity up to +infinity.
bool OPERATOR(class)(Word word, uint32_t mask) {
  enum { SIGNALLING = 0, QUIET_NAN = 1, NEGATIVE_ZERO = 5, POSITIVE_ZERO = 6 };
  bool has[4]; // zero, subnormal, normal, infinite
  for (int size = 0; size < 4; size++)
    has[size] = sign_of(word) ? BIT(mask, NEGATIVE_ZERO - size) : BIT(mask, POSITIVE_ZERO + size);
  bool if_nan = word & QUIET ? BIT(mask, QUIET_NAN) : BIT(mask, SIGNALLING);
  bool if_special = (Fraction)word ? if_nan : has[3], if_tiny = (Fraction)word ? has[1] : has[0];
  bool if_finite = field_of(word) ? has[2] : if_tiny;
  return is_special(word) ? if_special : if_finite;
}

// A quiet NaN stands for a missing operand.
static Word choose(Word left, Word right, bool prefers_left) {
  bool is_signalled = (is_nan(left) && !(left & QUIET)) || (is_nan(right) && !(right & QUIET));
  bool takes_left = is_nan(left)    ? is_signalled || is_nan(right)
                    : is_nan(right) ? !is_signalled
                                    : prefers_left;
  return (takes_left ? left : right) | (is_signalled ? QUIET : 0);
}

Word OPERATOR(fmin)(Word left, Word right) { return choose(left, right, is_below(left, right)); }
Word OPERATOR(fmax)(Word left, Word right) { return choose(left, right, is_below(right, left)); }
Word OPERATOR(negate)(Word word) { return pack(!sign_of(word), word); }
Word OPERATOR(fabs)(Word word) { return pack(false, word); }
Word OPERATOR(copysign)(Word word, Word sign) { return pack(sign_of(sign), word); }
