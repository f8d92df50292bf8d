// Unsigned integers of exact widths, which become wires of exactly those widths.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { ROW_BITS = 17 }; // the narrow side of a DSP block

#define UINT(width) unsigned _BitInt(width)
#define ONES_LIKE(value) (~(__typeof__(value))0)
#define WIDTH(value) __builtin_popcountg((__typeof__(value))-1)
#define LESSER(left, right) ((left) < (right) ? (left) : (right))
#define GREATER(left, right) ((left) > (right) ? (left) : (right))
#define BIT_LENGTH(number) (32 - __builtin_clz(number))
#define LOW_ONES(count) ((UINT64_C(1) << (count)) - 1)

#define BIT(value, place) ((bool)(UINT(1))((value) >> (place)))
#define TOP_BIT(value) BIT(value, WIDTH(value) - 1)
#define WIDEN(value, extra) ((UINT(WIDTH(value) + (extra)))(value))
#define JOIN(high, low) (WIDEN(high, WIDTH(low)) << WIDTH(low) | (low))
#define PRODUCT(left, right) (WIDEN(left, WIDTH(right)) * (right))
#define INVERT_IF(condition, value) ((value) ^ (__typeof__(value))-(_BitInt(2))(condition))

// The top bits of a value, with zeros below it if it has too few: the same fraction in another
// width.
#define ALIGN(value, width) ((UINT(width))(WIDEN(value, width) << (width) >> WIDTH(value)))

// Whether a shift to the right by less than the value's width would lose a one.
#define LOSES_BITS(value, amount) (((value) & ~(ONES_LIKE(value) << (amount))) != 0)

// Shifts a variable left until its top bit is set, unless it is zero, and gives the count.
#define NORMALIZE(value)                                                                           \
  ({                                                                                               \
    UINT(BIT_LENGTH(WIDTH(value) - 1)) count = __builtin_clzg(value | (UINT(1))1);                 \
    value <<= count;                                                                               \
    count;                                                                                         \
  })
