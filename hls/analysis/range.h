// What is known of one value: an interval, and how many of its low bits are zero.
#pragma once

#include <stdbool.h>
#include <stdint.h>

__extension__ typedef __int128 Integer;

enum { WIDEST_RANGE = 64 }; // nothing is known of wider values

// The value is some integer from `low` to `high`, modulo 2^width. So one range says both what the
// value is as signed and what it is as unsigned, and a sum that wraps loses nothing.
typedef struct {
  Integer low, high;
  uint32_t width, zeros;
} Range;

Range range_full(uint32_t width);
Range range_between(uint32_t width, Integer low, Integer high);
Range range_of_constant(uint32_t width, uint64_t value);
// With at least so many low zeros.
Range range_with_zeros(Range range, uint32_t zeros);
bool range_is_full(Range range);
bool range_contains(Range outer, Range inner);

// The same values with bounds that read them as unsigned or signed, or as whichever is nearer zero.
Range range_read_as(Range range, bool is_signed);
Range range_nearest_zero(Range range);
// The bits from which extension gives the value back; at least one.
uint32_t range_bits(Range range, bool is_signed);

Range range_join(Range left, Range right);
// The part of a range that lies between two bounds, read as unsigned or signed; all of it if none
// does.
Range range_clamp(Range range, bool is_signed, Integer low, Integer high);
Range range_add(Range left, Range right);
Range range_negate(Range range);
// Of the bounds as they stand, so the caller first picks how to read them.
Range range_multiply(uint32_t width, Range left, Range right);
