#include "analysis/range.h"

#include "support/number.h"

static Integer modulus(uint32_t width) { return (Integer)low_mask(width) + 1; }

// The weight of the sign bit where that is read as one; else zero.
static uint64_t bias_of(uint32_t width, bool is_signed) {
  return is_signed ? low_mask(width) - (low_mask(width) >> 1) : 0;
}

// Bounds plus the bias. They fit a machine word, which is what makes the analysis quick.
typedef struct {
  uint64_t low, high;
} Biased;

static inline Biased biased_bounds(const Range *range, uint64_t bias) {
  uint64_t mask = low_mask(range->width), low = ((uint64_t)range->low + bias) & mask;
  uint64_t span = (uint64_t)range->high - (uint64_t)range->low;
  return span <= mask - low ? (Biased){low, low + span} : (Biased){0, mask};
}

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
  uint64_t bias = bias_of(range.width, is_signed);
  Biased bounds = biased_bounds(&range, bias);
  return (Range){(Integer)bounds.low - bias, (Integer)bounds.high - bias, range.width, range.zeros};
}

uint32_t range_bits(Range range, bool is_signed) {
  if (range.width > WIDEST_RANGE)
    return range.width;
  uint64_t bias = bias_of(range.width, is_signed);
  Biased bounds = biased_bounds(&range, bias);
  uint64_t above = bounds.high > bias ? bounds.high - bias : 0;
  uint64_t below = bounds.low < bias ? bias - bounds.low - 1 : 0;
  return MAX(bit_length(above | below) + is_signed, 1U);
}

Range range_nearest_zero(Range range) {
  return range_read_as(range, range_bits(range, true) <= range_bits(range, false));
}

static inline Biased hull(const Range *left, const Range *right, uint64_t bias) {
  Biased one = biased_bounds(left, bias), other = biased_bounds(right, bias);
  return (Biased){MIN(one.low, other.low), MAX(one.high, other.high)};
}

Range range_join(Range left, Range right) {
  uint64_t bias = bias_of(left.width, true);
  Biased as_signed = hull(&left, &right, bias), as_unsigned = hull(&left, &right, 0);
  Range smaller =
      as_signed.high - as_signed.low <= as_unsigned.high - as_unsigned.low
          ? range_between(left.width, (Integer)as_signed.low - bias, (Integer)as_signed.high - bias)
          : range_between(left.width, as_unsigned.low, as_unsigned.high);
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
