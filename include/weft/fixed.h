// Fixed-point numbers. A type carries its format, and an operation names the type of its result.
//
//     typedef WEFT_FIXED(16, 15, WEFT_HALF_EVEN | WEFT_SATURATE) Sample;
//     Sample quieter(Sample in) { return weft_mul(Sample, in, WEFT_CONSTANT(Sample, 0.7)); }
//
// Each operation finds its exact result, rounds that once, and then treats overflow. The work is
// written in 64 or 128 bits, of which synthesis keeps only those that the formats need.
#ifndef WEFT_FIXED_H
#define WEFT_FIXED_H

#include <stdbool.h>
#include <stdint.h>

// The names in comments are those of Vitis's ap_fixed.
enum {
  WEFT_TRUNCATE = 0,         // AP_TRN, toward minus infinity
  WEFT_TOWARD_ZERO = 1,      // AP_TRN_ZERO
  WEFT_HALF_UP = 2,          // AP_RND
  WEFT_HALF_DOWN = 3,        // AP_RND_MIN_INF
  WEFT_HALF_TOWARD_ZERO = 4, // AP_RND_ZERO
  WEFT_HALF_AWAY = 5,        // AP_RND_INF
  WEFT_HALF_EVEN = 6,        // AP_RND_CONV

  WEFT_WRAP = 0,                // AP_WRAP
  WEFT_SATURATE = 8,            // AP_SAT
  WEFT_SATURATE_SYMMETRIC = 16, // AP_SAT_SYM
  WEFT_SATURATE_TO_ZERO = 24,   // AP_SAT_ZERO
};

// Types, from (total bits, fraction bits) or (total bits, fraction bits, rounding | overflow). The
// member `raw` is the value times 2 to the fraction bits.
#define WEFT_FIXED(...) WEFT_FIXED_TYPE(int, 1, __VA_ARGS__, 0, 0)
#define WEFT_UFIXED(...) WEFT_FIXED_TYPE(uint, 0, __VA_ARGS__, 0, 0)

// Also for static initialisers. It evaluates its number, as a double, many times.
#define WEFT_CONSTANT(Type, number)                                                                \
  WEFT_FIXED_MAKE(Type, WEFT_FIXED_FROM_DOUBLE(WEFT_FORMAT(Type), (double)(number)))

#define weft_from_double(Type, number)                                                             \
  WEFT_FIXED_MAKE(Type, weft_fixed_from_double(WEFT_FORMAT(Type), number))
#define weft_from_int(Type, number)                                                                \
  WEFT_WITH(weft_only, (number) | 0,                                                               \
            WEFT_APPLY(convert, Type, WEFT_INTEGER_DIGITS(weft_only), weft_only, 0, true))

#define weft_to_double(number)                                                                     \
  WEFT_WITH(weft_only, number,                                                                     \
            (double)WEFT_RAW(weft_only) * (1 / WEFT_SCALE(WEFT_FORMAT(weft_only))))
// Toward zero, as a cast of a double is.
#define weft_to_int(number)                                                                        \
  WEFT_WITH(weft_only, number,                                                                     \
            (__typeof__(weft_only.raw))(WEFT_RAW(weft_only) /                                      \
                                        ((WeftWide)1 << WEFT_FRACTION_OF(weft_only))))

#define weft_convert(Type, number)                                                                 \
  WEFT_WITH(weft_only, number,                                                                     \
            WEFT_APPLY(convert, Type, WEFT_DIGITS_OF(weft_only), WEFT_OPERAND(weft_only), true))

#define weft_add(Type, left, right)                                                                \
  WEFT_WITH_BOTH(left, right,                                                                      \
                 WEFT_APPLY_CHECKED(add, Type, WEFT_ALIGNED_DIGITS, WEFT_OPERANDS, false))
#define weft_sub(Type, left, right)                                                                \
  WEFT_WITH_BOTH(left, right,                                                                      \
                 WEFT_APPLY_CHECKED(add, Type, WEFT_ALIGNED_DIGITS, WEFT_OPERANDS, true))

#define weft_mul(Type, left, right)                                                                \
  WEFT_WITH_BOTH(left, right,                                                                      \
                 WEFT_APPLY(convert, Type, WEFT_PRODUCT_DIGITS, WEFT_PRODUCT,                      \
                            WEFT_IS_SIGNED(WEFT_FORMAT(weft_left) | WEFT_FORMAT(weft_right))))

// sum + left * right
#define weft_mac(Type, sum, left, right)                                                           \
  WEFT_WITH(weft_sum, sum,                                                                         \
            WEFT_WITH_BOTH(left, right,                                                            \
                           WEFT_APPLY_CHECKED(                                                     \
                               add, Type,                                                          \
                               WEFT_ALIGNED(WEFT_DIGITS_OF(weft_sum), WEFT_FRACTION_OF(weft_sum),  \
                                            WEFT_PRODUCT_DIGITS, WEFT_PRODUCT_FRACTION),           \
                               WEFT_OPERAND(weft_sum), WEFT_PRODUCT, false)))

// Division by zero gives the greatest or the least value, by the dividend's sign, and 0 / 0 is 0.
#define weft_div(Type, left, right)                                                                \
  WEFT_WITH_BOTH(                                                                                  \
      left, right,                                                                                 \
      WEFT_APPLY_CHECKED(divide, Type,                                                             \
                         WEFT_ALIGNED(WEFT_DIGITS_OF(weft_left), WEFT_FRACTION_OF(weft_left),      \
                                      WEFT_DIGITS_OF(weft_right),                                  \
                                      WEFT_FRACTION_OF(weft_right) + WEFT_FRACTION_OF(Type)),      \
                         WEFT_OPERANDS))

// -1, 0 or 1, as the left is less, equal or greater.
#define weft_compare(left, right)                                                                  \
  WEFT_WITH_BOTH(left, right, WEFT_CHECK_DIGITS(WEFT_ALIGNED_DIGITS);                              \
                 WEFT_CALL(compare, WEFT_ALIGNED_DIGITS <= 62, WEFT_OPERANDS))

// The rest is not for users.

__extension__ typedef __int128 WeftWide;
__extension__ typedef unsigned __int128 WeftWideBits;

// A format is one number, kept as the length of a row of an array that has no rows.
#define WEFT_FIXED_TYPE(integer, is_signed, bits, fraction, modes, ...)                            \
  struct {                                                                                         \
    _Static_assert((bits) >= 1 && (bits) <= 64, "a fixed-point format has 1 to 64 bits");          \
    _Static_assert((fraction) >= 0 && (fraction) <= 64, "a format has 0 to 64 fraction bits");     \
    _Static_assert((modes) >= 0 && (modes) < 32 && (modes) % 8 <= WEFT_HALF_EVEN,                  \
                   "the modes are one of rounding and one of overflow, joined by |");              \
    __typeof__(__builtin_choose_expr(                                                              \
        (bits) <= 16, __builtin_choose_expr((bits) <= 8, (integer##8_t)0, (integer##16_t)0),       \
        __builtin_choose_expr((bits) <= 32, (integer##32_t)0, (integer##64_t)0))) raw;             \
    __extension__ char weft_format[0]                                                              \
                                  [(bits) << 13 | (fraction) << 6 | (is_signed) << 5 | (modes)];   \
  }

// Of a type or a variable.
#define WEFT_FORMAT(thing) ((int)sizeof(((__typeof__(thing) *)0)->weft_format[0]))
#define WEFT_FRACTION_OF(thing) WEFT_FRACTION(WEFT_FORMAT(thing))
#define WEFT_DIGITS_OF(thing) WEFT_DIGITS(WEFT_FORMAT(thing))

#define WEFT_BITS(format) ((format) >> 13)
#define WEFT_FRACTION(format) ((format) >> 6 & 127)
#define WEFT_IS_SIGNED(format) ((format) >> 5 & 1)
#define WEFT_OVERFLOW(format) ((format) & 24)
#define WEFT_ROUNDING(format) ((format) & 7)
// No magnitude is greater than 2 to the digits.
#define WEFT_DIGITS(format) (WEFT_BITS(format) - WEFT_IS_SIGNED(format))
#define WEFT_SCALE(format) ((double)((WeftWide)1 << WEFT_FRACTION(format)))
#define WEFT_MOST(format) (((WeftWide)1 << WEFT_DIGITS(format)) - 1)
#define WEFT_LEAST(format)                                                                         \
  (WEFT_IS_SIGNED(format) *                                                                        \
   (-WEFT_MOST(format) - (WEFT_OVERFLOW(format) != WEFT_SATURATE_SYMMETRIC)))

// The quarters of a last place to add before truncating, where an odd count of quarters stands for
// any value between its neighbours.
#define WEFT_BIAS(format, is_negative, is_odd)                                                     \
  (WEFT_ROUNDING(format) == WEFT_TRUNCATE           ? 0                                            \
   : WEFT_ROUNDING(format) == WEFT_TOWARD_ZERO      ? 3 * (is_negative)                            \
   : WEFT_ROUNDING(format) == WEFT_HALF_UP          ? 2                                            \
   : WEFT_ROUNDING(format) == WEFT_HALF_DOWN        ? 1                                            \
   : WEFT_ROUNDING(format) == WEFT_HALF_TOWARD_ZERO ? 1 + (is_negative)                            \
   : WEFT_ROUNDING(format) == WEFT_HALF_AWAY        ? 2 - (is_negative)                            \
                                                    : 1 + (is_odd))

// These two give 64 bits, extended as the format's sign asks.
#define WEFT_WRAPPED(format, value)                                                                \
  ((uint64_t)((int64_t)((uint64_t)(value) << (64 - WEFT_BITS(format))) >>                          \
              (64 - WEFT_BITS(format))) &                                                          \
   (WEFT_IS_SIGNED(format) ? UINT64_MAX : (uint64_t)WEFT_MOST(format)))
#define WEFT_LIMITED(format, is_above, is_below, value)                                            \
  WEFT_WRAPPED(format, WEFT_OVERFLOW(format) && (is_above) ? WEFT_BOUND(format, WEFT_MOST(format)) \
                       : WEFT_OVERFLOW(format) && (is_below)                                       \
                           ? WEFT_BOUND(format, WEFT_LEAST(format))                                \
                           : (uint64_t)(value))
#define WEFT_BOUND(format, bound)                                                                  \
  (uint64_t)((WEFT_OVERFLOW(format) != WEFT_SATURATE_TO_ZERO) * (bound))

// `halves` counts halves of a last place.
#define WEFT_ROUNDED(format, halves)                                                               \
  (((2 * (WeftWide)(halves)) + ((halves) > (double)(WeftWide)(halves)) -                           \
    ((halves) < (double)(WeftWide)(halves)) +                                                      \
    WEFT_BIAS(format, (halves) < 0, (int)((WeftWide)(halves) >> 1 & 1))) >>                        \
   2)
#define WEFT_FITTED(format, value)                                                                 \
  WEFT_LIMITED(format, (value) > WEFT_MOST(format), (value) < WEFT_LEAST(format), value)
// From 2^120 last places on, a double has no bit within any format. NaN becomes zero.
#define WEFT_FIXED_FROM_DOUBLE(format, number)                                                     \
  (__builtin_fabs(number) < 0x1p120 / WEFT_SCALE(format)                                           \
       ? WEFT_FITTED(format, WEFT_ROUNDED(format, (number) * (2 * WEFT_SCALE(format))))            \
       : WEFT_LIMITED(format, (number) > 0, (number) < 0, 0))

#define WEFT_FIXED_MAKE(Type, value) ((Type){.raw = (__typeof__(((Type *)0)->raw))(value)})

// Each operand is evaluated once, and from the left.
#define WEFT_WITH(name, value, ...)                                                                \
  __extension__({                                                                                  \
    __auto_type name = (value);                                                                    \
    __VA_ARGS__;                                                                                   \
  })
#define WEFT_WITH_BOTH(left, right, ...)                                                           \
  WEFT_WITH(weft_left, left, WEFT_WITH(weft_right, right, __VA_ARGS__))

// Bits of `raw` above the format's are ignored, so no hardware is built for them.
#define WEFT_RAW(variable)                                                                         \
  ((__typeof__((variable).raw))weft_fixed_wrap(WEFT_FORMAT(variable), (uint64_t)(variable).raw))
// An operand is two arguments: a raw value, and its fraction bits.
#define WEFT_OPERAND(variable) WEFT_RAW(variable), WEFT_FRACTION_OF(variable)
#define WEFT_OPERANDS WEFT_OPERAND(weft_left), WEFT_OPERAND(weft_right)
#define WEFT_PRODUCT                                                                               \
  __builtin_choose_expr(                                                                           \
      WEFT_PRODUCT_DIGITS <= 62,                                                                   \
      (int64_t)((uint64_t)WEFT_RAW(weft_left) * (uint64_t)WEFT_RAW(weft_right)),                   \
      (WeftWide)((WeftWideBits)WEFT_RAW(weft_left) * (WeftWideBits)WEFT_RAW(weft_right))),         \
      WEFT_PRODUCT_FRACTION
#define WEFT_PRODUCT_FRACTION (WEFT_FRACTION_OF(weft_left) + WEFT_FRACTION_OF(weft_right))
#define WEFT_PRODUCT_DIGITS (WEFT_DIGITS_OF(weft_left) + WEFT_DIGITS_OF(weft_right))
#define WEFT_INTEGER_DIGITS(variable) (8 * (int)sizeof(variable))

// The digits of the longer of two numbers, once their points are aligned.
#define WEFT_ALIGNED(left_digits, left_fraction, right_digits, right_fraction)                     \
  (WEFT_GREATER((left_digits) - (left_fraction), (right_digits) - (right_fraction)) +              \
   WEFT_GREATER(left_fraction, right_fraction))
#define WEFT_ALIGNED_DIGITS                                                                        \
  WEFT_ALIGNED(WEFT_DIGITS_OF(weft_left), WEFT_FRACTION_OF(weft_left), WEFT_DIGITS_OF(weft_right), \
               WEFT_FRACTION_OF(weft_right))
#define WEFT_GREATER(left, right) ((left) > (right) ? (left) : (right))

#define WEFT_CALL(operation, is_narrow, ...)                                                       \
  __builtin_choose_expr(is_narrow, weft_fixed_##operation##64,                                     \
                        weft_fixed_##operation##128)(__VA_ARGS__)
#define WEFT_APPLY(operation, Type, digits, ...)                                                   \
  enum { weft_result = WEFT_FORMAT(Type), weft_digits = (digits) };                                \
  WEFT_FIXED_MAKE(Type, WEFT_CALL(operation, weft_digits <= 62 && WEFT_DIGITS(weft_result) < 64,   \
                                  weft_result, weft_digits, __VA_ARGS__))
#define WEFT_CHECK_DIGITS(digits)                                                                  \
  _Static_assert((digits) <= 126, "the exact result needs more than 128 bits; first give an "      \
                                  "operand a narrower format with weft_convert")
#define WEFT_APPLY_CHECKED(operation, Type, digits, ...)                                           \
  WEFT_CHECK_DIGITS(digits);                                                                       \
  WEFT_APPLY(operation, Type, digits, __VA_ARGS__)

// Formats fold only once these are inlined, which weft does first for any name with this prefix.
static inline uint64_t weft_fixed_wrap(int format, uint64_t value) {
  return WEFT_WRAPPED(format, value);
}

static inline uint64_t weft_fixed_from_double(int format, double number) {
  return WEFT_FIXED_FROM_DOUBLE(format, number);
}

// Synthesis knows the ranges of values up to 64 bits, so that width serves wherever it can.
#define WEFT_WIDTH 64
#define WEFT_WORD int64_t
#define WEFT_WORD_BITS uint64_t
#define WEFT_NAME(operation) weft_fixed_##operation##64
#include "fixed_arithmetic.h"

#define WEFT_WIDTH 128
#define WEFT_WORD WeftWide
#define WEFT_WORD_BITS WeftWideBits
#define WEFT_NAME(operation) weft_fixed_##operation##128
#include "fixed_arithmetic.h"

#endif
