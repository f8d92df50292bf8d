// clang multiplies complex numbers in line, and calls these if both parts come out as NaN. C's
// Annex G then wants an infinity wherever an operand or a partial product was one.

// A part of an infinite number keeps only its direction. Any other NaN counts as zero.
#define SIMPLIFIED(part, is_infinite, copysign)                                                    \
  (is_infinite || __builtin_isnan(part) ? copysign(__builtin_isinf(part), part) : part)

#define RECOVER_PRODUCT(Real, name, copysign)                                                      \
  Real _Complex name(Real a, Real b, Real c, Real d) {                                             \
    _Bool left = __builtin_isinf(a) || __builtin_isinf(b);                                         \
    _Bool right = __builtin_isinf(c) || __builtin_isinf(d);                                        \
    _Bool overflows = __builtin_isinf(a * c) || __builtin_isinf(b * d) ||                          \
                      __builtin_isinf(a * d) || __builtin_isinf(b * c);                            \
    Real size = left || right || overflows ? __builtin_inf() : __builtin_nan("");                  \
    a = SIMPLIFIED(a, left, copysign), b = SIMPLIFIED(b, left, copysign);                          \
    c = SIMPLIFIED(c, right, copysign), d = SIMPLIFIED(d, right, copysign);                        \
    return __builtin_complex(size * (a * c - b * d), size * (a * d + b * c));                      \
  }

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
RECOVER_PRODUCT(float, __mulsc3, __builtin_copysignf)
RECOVER_PRODUCT(double, __muldc3, __builtin_copysign)
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
