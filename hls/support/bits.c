#include "support/bits.h"

#include "support/number.h"

#include <ctype.h>
#include <string.h>

__extension__ typedef unsigned __int128 DoubleWord;

static Bits trimmed(Bits value) {
  if (value.width % 64)
    value.words[value.width / 64] &= low_mask(value.width % 64);
  return value;
}

Bits bits_from_unsigned(uint32_t width, uint64_t value) {
  return (Bits){width, {value & low_mask(width)}};
}

Bits bits_from_signed(uint32_t width, int64_t value) {
  return bits_resize(bits_from_unsigned(64, (uint64_t)value), width, true);
}

Bits bits_from_words(uint32_t width, const uint64_t *words) {
  Bits value = {.width = width};
  memcpy(value.words, words, words_for_width(width) * sizeof *words);
  return trimmed(value);
}

// Returns what overflows the last word.
static uint64_t multiply_add(Bits *value, uint64_t factor, uint64_t addend) {
  for (uint32_t index = 0; index < BITS_WORDS; index++) {
    DoubleWord product = (DoubleWord)value->words[index] * factor + addend;
    value->words[index] = (uint64_t)product;
    addend = (uint64_t)(product >> 64);
  }
  return addend;
}

static const char digits[] = "0123456789abcdef";

bool bits_parse(uint32_t width, const char *text, Bits *result) {
  bool is_negative = *text == '-';
  text += is_negative;
  uint32_t base = text[0] == '0' && tolower((unsigned char)text[1]) == 'x' ? 16 : 10;
  text += base == 16 ? 2 : 0;
  Bits magnitude = {.width = MAXIMUM_WIDTH};
  do {
    const char *digit = memchr(digits, tolower((unsigned char)*text), base);
    if (!digit || multiply_add(&magnitude, base, (uint64_t)(digit - digits)))
      return false;
  } while (*++text);
  if (!bits_is_zero(bits_shift_right(magnitude, width, false)))
    return false;
  *result = bits_resize(is_negative ? bits_negate(magnitude) : magnitude, width, false);
  return !is_negative || bits_is_zero(*result) || bits_is_negative(*result);
}

// Returns the remainder.
static uint64_t divide_by_word(Bits *value, uint64_t divisor) {
  uint64_t remainder = 0;
  for (uint32_t index = words_for_width(value->width); index--;) {
    DoubleWord dividend = (DoubleWord)remainder << 64 | value->words[index];
    value->words[index] = (uint64_t)(dividend / divisor);
    remainder = (uint64_t)(dividend % divisor);
  }
  return remainder;
}

char *bits_to_text(Arena *arena, Bits value, uint32_t base) {
  char text[MAXIMUM_WIDTH / 3 + 2];
  size_t start = sizeof text;
  text[--start] = '\0';
  do
    text[--start] = digits[divide_by_word(&value, base)];
  while (!bits_is_zero(value));
  return arena_copy(arena, text + start, sizeof text - start, 1);
}

bool bits_get(Bits value, uint32_t index) { return value.words[index / 64] >> index % 64 & 1; }

bool bits_is_zero(Bits value) { return bits_equal(value, (Bits){.width = value.width}); }

bool bits_is_negative(Bits value) { return bits_get(value, value.width - 1); }

bool bits_equal(Bits left, Bits right) {
  return !memcmp(left.words, right.words, words_for_width(left.width) * sizeof(uint64_t));
}

bool bits_less(Bits left, Bits right, bool is_signed) {
  if (is_signed && bits_is_negative(left) != bits_is_negative(right))
    return bits_is_negative(left);
  for (uint32_t index = words_for_width(left.width); index--;)
    if (left.words[index] != right.words[index])
      return left.words[index] < right.words[index];
  return false;
}

// A word of the value as if it went on for ever with copies of `fill`.
static uint64_t extended_word(const Bits *value, uint64_t index, uint64_t fill) {
  if (index >= words_for_width(value->width))
    return fill;
  return value->words[index] | (fill & ~low_mask(value->width - 64 * (uint32_t)index));
}

static uint64_t fill_word(Bits value, bool is_signed) {
  return is_signed && bits_is_negative(value) ? UINT64_MAX : 0;
}

Bits bits_resize(Bits value, uint32_t width, bool is_signed) {
  Bits result = {.width = width};
  uint64_t fill = fill_word(value, is_signed);
  for (uint32_t index = 0; index < words_for_width(width); index++)
    result.words[index] = extended_word(&value, index, fill);
  return trimmed(result);
}

Bits bits_not(Bits value) { return bits_xor(value, bits_from_signed(value.width, -1)); }

Bits bits_negate(Bits value) {
  return bits_add(bits_not(value), bits_from_unsigned(value.width, 1));
}

Bits bits_and(Bits left, Bits right) {
  for (uint32_t index = 0; index < words_for_width(left.width); index++)
    left.words[index] &= right.words[index];
  return left;
}

Bits bits_or(Bits left, Bits right) {
  return bits_xor(bits_xor(left, right), bits_and(left, right));
}

Bits bits_xor(Bits left, Bits right) {
  for (uint32_t index = 0; index < words_for_width(left.width); index++)
    left.words[index] ^= right.words[index];
  return left;
}

Bits bits_add(Bits left, Bits right) {
  DoubleWord sum = 0;
  for (uint32_t index = 0; index < words_for_width(left.width); index++) {
    sum = (sum >> 64) + left.words[index] + right.words[index];
    left.words[index] = (uint64_t)sum;
  }
  return trimmed(left);
}

Bits bits_subtract(Bits left, Bits right) { return bits_add(left, bits_negate(right)); }

Bits bits_multiply(Bits left, Bits right) {
  Bits product = {.width = left.width};
  uint32_t count = words_for_width(left.width);
  for (uint32_t row = 0; row < count; row++) {
    DoubleWord sum = 0;
    for (uint32_t column = 0; row + column < count; column++) {
      sum = (sum >> 64) + (DoubleWord)left.words[row] * right.words[column] +
            product.words[row + column];
      product.words[row + column] = (uint64_t)sum;
    }
  }
  return trimmed(product);
}

Bits bits_divide(Bits dividend, Bits divisor, Bits *remainder) {
  Bits quotient = {.width = dividend.width};
  *remainder = quotient;
  if (dividend.width <= 64 && divisor.words[0]) {
    quotient.words[0] = dividend.words[0] / divisor.words[0];
    remainder->words[0] = dividend.words[0] % divisor.words[0];
    return quotient;
  }
  for (uint32_t index = dividend.width; index--;) {
    bool overflows = bits_is_negative(*remainder);
    *remainder = bits_shift_left(*remainder, 1);
    remainder->words[0] |= bits_get(dividend, index);
    if (overflows || !bits_less(*remainder, divisor, false)) {
      *remainder = bits_subtract(*remainder, divisor);
      quotient.words[index / 64] |= UINT64_C(1) << index % 64;
    }
  }
  return quotient;
}

Bits bits_shift_left(Bits value, uint64_t amount) {
  Bits result = {.width = value.width};
  for (uint64_t index = amount / 64; index < words_for_width(value.width); index++) {
    uint64_t source = index - amount / 64;
    DoubleWord pair =
        (DoubleWord)value.words[source] << 64 | (source ? value.words[source - 1] : 0);
    result.words[index] = (uint64_t)(pair << amount % 64 >> 64);
  }
  return trimmed(result);
}

Bits bits_shift_right(Bits value, uint64_t amount, bool is_signed) {
  Bits result = {.width = value.width};
  uint64_t fill = fill_word(value, is_signed);
  for (uint32_t index = 0; index < words_for_width(value.width); index++) {
    uint64_t source = index + amount / 64;
    DoubleWord pair = (DoubleWord)extended_word(&value, source + 1, fill) << 64 |
                      extended_word(&value, source, fill);
    result.words[index] = (uint64_t)(pair >> amount % 64);
  }
  return trimmed(result);
}
