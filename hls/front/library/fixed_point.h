// Arithmetic on fractions: unsigned integers whose point is before their top bit.
#pragma once

#include "float_tables.h"
#include "front/library/float_format.h"

enum { WORKING_BITS = FRACTION_BITS + 7 };

// Holds a fraction of any width between steps, and costs nothing.
typedef UINT(128) Wide;

// float_tables.h gives each constant as two halves, for one of these to put together.
#define WIDE(high, low) ((Wide)UINT64_C(high) << 64 | UINT64_C(low))

#define PRODUCT_ROW(left, right, width, row)                                                       \
  ({                                                                                               \
    enum { START = row * ROW_BITS, KEPT = GREATER((width) - START, 1) };                           \
    enum { ROWS = GREATER(LESSER(LESSER(WIDTH(right) - START, KEPT), ROW_BITS), 1) };              \
    __auto_type part = ALIGN(left, LESSER(KEPT, WIDTH(left)));                                     \
    UINT(ROWS) piece = ALIGN(right, START + ROWS);                                                 \
    START < LESSER(width, WIDTH(right)) ? ALIGN(PRODUCT(part, piece), KEPT) : (UINT(KEPT))0;       \
  })

// The top bits of a product, at most 85, without the partial products that lie below them. The
// result is too small by less than two units for each ROW_BITS of the right factor.
#define FRACTION_PRODUCT(left, right, width)                                                       \
  (PRODUCT_ROW(left, right, width, 0) +                                                            \
   (PRODUCT_ROW(left, right, width, 1) +                                                           \
    (PRODUCT_ROW(left, right, width, 2) +                                                          \
     (PRODUCT_ROW(left, right, width, 3) + PRODUCT_ROW(left, right, width, 4)))))

#define HORNER_STEP(coefficient, terms, variable, zeros, negates, width, term)                     \
  if (term < (terms)) {                                                                            \
    enum { BITS = GREATER((width) - term * (zeros), (zeros) + 1) };                                \
    UINT(BITS - (zeros)) inner = ALIGN(sum, BITS - (zeros));                                       \
    UINT(BITS) product = FRACTION_PRODUCT(inner, variable, BITS - (zeros));                        \
    sum = ALIGN(ALIGN(coefficient(term), BITS) + ((negates) ? -product : product), 128);           \
  }

// A polynomial of at most ten terms, at a point that is `variable` after so many leading zeros, or
// at its negative. Each term is computed only as precisely as it counts.
#define POLYNOMIAL(coefficient, terms, variable, zeros, negates, width)                            \
  ({                                                                                               \
    Wide sum = 0;                                                                                  \
    HORNER_STEP(coefficient, terms, variable, zeros, negates, width, 9)                            \
    HORNER_STEP(coefficient, terms, variable, zeros, negates, width, 8)                            \
    HORNER_STEP(coefficient, terms, variable, zeros, negates, width, 7)                            \
    HORNER_STEP(coefficient, terms, variable, zeros, negates, width, 6)                            \
    HORNER_STEP(coefficient, terms, variable, zeros, negates, width, 5)                            \
    HORNER_STEP(coefficient, terms, variable, zeros, negates, width, 4)                            \
    HORNER_STEP(coefficient, terms, variable, zeros, negates, width, 3)                            \
    HORNER_STEP(coefficient, terms, variable, zeros, negates, width, 2)                            \
    HORNER_STEP(coefficient, terms, variable, zeros, negates, width, 1)                            \
    HORNER_STEP(coefficient, terms, variable, zeros, negates, width, 0)                            \
    ALIGN(sum, width);                                                                             \
  })
