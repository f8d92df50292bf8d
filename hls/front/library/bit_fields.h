// Unsigned integers of exact widths, which become wires of exactly those widths.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define UINT(width) unsigned _BitInt(width)
#define ONES_LIKE(value) (~(__typeof__(value))0)
#define WIDTH(value) __builtin_popcountg((__typeof__(value))-1)
#define LESSER(left, right) ((left) < (right) ? (left) : (right))
#define GREATER(left, right) ((left) > (right) ? (left) : (right))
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

// Shifts a variable left until its top bit is set, but by no more than `limit`, and gives the
// count. Every other stage tests for zeros before the stage above it has shifted, so that two
// stages take little longer than one.
#define NORMALIZE_WITHIN(value, limit)                                                             \
  ({                                                                                               \
    enum { SIZE = WIDTH(value), STAGES = 32 - __builtin_clz(SIZE - 1) };                           \
    __auto_type earlier = value;                                                                   \
    UINT(STAGES) count = 0;                                                                        \
    bool is_at_limit = (limit) >> STAGES == 0, has_shifted = false;                                \
    for (int stage = STAGES - 1; stage >= 0; stage--) {                                            \
      int step = 1 << stage;                                                                       \
      bool is_clear = stage % 2 || stage == STAGES - 1 ? !(value >> (SIZE - step))                 \
                      : has_shifted                    ? !(earlier << 2 * step >> (SIZE - step))   \
                                                       : !(earlier >> (SIZE - step));                                 \
      has_shifted = is_clear && (!is_at_limit || BIT(limit, stage));                               \
      is_at_limit = is_at_limit && (has_shifted || !BIT(limit, stage));                            \
      earlier = value;                                                                             \
      value = has_shifted ? value << step : value;                                                 \
      count = count << 1 | (UINT(1))has_shifted;                                                   \
    }                                                                                              \
    count;                                                                                         \
  })

#define NORMALIZE(value) NORMALIZE_WITHIN(value, UINT32_MAX)
