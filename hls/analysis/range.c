#include "analysis/range.h"

#include "support/number.h"

static Integer modulus(uint32_t width) { return (Integer)1 << MIN(width, (uint32_t)WIDEST_RANGE); }

Range range_full(uint32_t width) { return (Range){0, modulus(width) - 1, width, 0}; }

Range range_with_zeros(Range range, uint32_t zeros) {
  range.zeros = MAX(range.zeros, MIN(zeros, range.width));
  return range;
}

Range range_between(uint32_t width, Integer low, Integer high) {
  Integer span;
  if (width > WIDEST_RANGE || __builtin_sub_overflow(high, low, &span) ||
      span >= modulus(width) - 1)
    return range_full(width);
  Integer start = signed_value((uint64_t)low, width);
  return range_with_zeros((Range){start, start + span, width, 0},
                          span ? 0 : trailing_zeros((uint64_t)low));
}

Range range_of_constant(uint32_t width, uint64_t value) {
  return range_between(width, value, value);
}

bool range_is_full(Range range) { return range.high - range.low >= modulus(range.width) - 1; }

bool range_contains(Range outer, Range inner) {
  Integer offset = (inner.low - outer.low) & (modulus(outer.width) - 1);
  return outer.zeros <= inner.zeros &&
         (range_is_full(outer) || offset + inner.high - inner.low <= outer.high - outer.low);
}

Range range_read_as(Range range, bool is_signed) {
  Integer size = modulus(range.width), least = is_signed ? -size / 2 : 0;
  Integer low = least + ((range.low - least) & (size - 1)), high = low + range.high - range.low;
  bool fits = high < least + size;
  return (Range){fits ? low : least, fits ? high : least + size - 1, range.width, range.zeros};
}

uint32_t range_bits(Range range, bool is_signed) {
  if (range.width > WIDEST_RANGE)
    return range.width;
  range = range_read_as(range, is_signed);
  if (!is_signed)
    return MAX(bit_length((uint64_t)range.high), 1U);
  return bit_length((uint64_t)MAX(MAX(range.high, -range.low - 1), 0)) + 1;
}

Range range_nearest_zero(Range range) {
  return range_read_as(range, range_bits(range, true) <= range_bits(range, false));
}

static Range hull(Range left, Range right, bool is_signed) {
  left = range_read_as(left, is_signed);
  right = range_read_as(right, is_signed);
  return range_between(left.width, MIN(left.low, right.low), MAX(left.high, right.high));
}

Range range_join(Range left, Range right) {
  Range as_signed = hull(left, right, true), as_unsigned = hull(left, right, false);
  Range smaller = as_signed.high - as_signed.low <= as_unsigned.high - as_unsigned.low
                      ? as_signed
                      : as_unsigned;
  return range_with_zeros(smaller, MIN(left.zeros, right.zeros));
}

Range range_clamp(Range range, bool is_signed, Integer low, Integer high) {
  Range read = range_read_as(range, is_signed);
  low = MAX(low, read.low);
  high = MIN(high, read.high);
  if (low > high || high - low >= range.high - range.low)
    return range;
  return range_with_zeros(range_between(range.width, low, high), range.zeros);
}

Range range_add(Range left, Range right) {
  return range_with_zeros(range_between(left.width, left.low + right.low, left.high + right.high),
                          MIN(left.zeros, right.zeros));
}

Range range_negate(Range range) {
  return range_with_zeros(range_between(range.width, -range.high, -range.low), range.zeros);
}

Range range_multiply(uint32_t width, Range left, Range right) {
  Integer low = 0, high = 0, corner;
  uint32_t zeros = left.zeros + right.zeros;
  for (uint32_t index = 0; index < 4; index++) {
    if (__builtin_mul_overflow(index & 1 ? left.high : left.low, index & 2 ? right.high : right.low,
                               &corner))
      return range_with_zeros(range_full(width), zeros);
    low = index ? MIN(low, corner) : corner;
    high = index ? MAX(high, corner) : corner;
  }
  return range_with_zeros(range_between(width, low, high), zeros);
}
