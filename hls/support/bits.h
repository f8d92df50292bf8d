// Two's-complement integers of any width, passed by value. Operands of one operation have the same
// width, the result wraps to it, and bits above the width are zero.
#pragma once

#include "support/arena.h"

#include <stdbool.h>
#include <stdint.h>

enum { MAXIMUM_WIDTH = 1024, BITS_WORDS = MAXIMUM_WIDTH / 64 };

typedef struct {
  uint32_t width;
  uint64_t words[BITS_WORDS]; // least significant first
} Bits;

static inline uint32_t words_for_width(uint32_t width) { return (width + 63) / 64; }

Bits bits_from_unsigned(uint32_t width, uint64_t value);
Bits bits_from_signed(uint32_t width, int64_t value);
Bits bits_from_words(uint32_t width, const uint64_t *words);
// Decimal or 0x hexadecimal, with an optional minus sign. False unless the whole text is a number
// that fits the width as signed or as unsigned.
bool bits_parse(uint32_t width, const char *text, Bits *result);
// Without a prefix or leading zeros; the base is 10 or 16.
char *bits_to_text(Arena *arena, Bits value, uint32_t base);

bool bits_get(Bits value, uint32_t index);
bool bits_is_zero(Bits value);
bool bits_is_negative(Bits value);
bool bits_equal(Bits left, Bits right);
bool bits_less(Bits left, Bits right, bool is_signed);

// Truncates or extends.
Bits bits_resize(Bits value, uint32_t width, bool is_signed);
Bits bits_not(Bits value);
Bits bits_negate(Bits value);
Bits bits_and(Bits left, Bits right);
Bits bits_or(Bits left, Bits right);
Bits bits_xor(Bits left, Bits right);
Bits bits_add(Bits left, Bits right);
Bits bits_subtract(Bits left, Bits right);
Bits bits_multiply(Bits left, Bits right);
// Unsigned. Division by zero gives all ones and leaves the dividend as the remainder.
Bits bits_divide(Bits dividend, Bits divisor, Bits *remainder);
// Any amount is defined: all bits may be shifted out.
Bits bits_shift_left(Bits value, uint64_t amount);
Bits bits_shift_right(Bits value, uint64_t amount, bool is_signed);
