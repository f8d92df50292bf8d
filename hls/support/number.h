// Arithmetic on machine integers that the standard library lacks.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// These evaluate their arguments twice.
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

static inline uint64_t low_mask(uint32_t width) {
  return width >= 64 ? UINT64_MAX : (UINT64_C(1) << width) - 1;
}

// The low `width` bits, 1 to 64, read as two's complement.
static inline int64_t signed_value(uint64_t value, uint32_t width) {
  uint64_t sign = (low_mask(width) >> 1) + 1;
  return (int64_t)(((value & low_mask(width)) ^ sign) - sign);
}

// The bits that an unsigned value needs; none for zero.
static inline uint32_t bit_length(uint64_t value) {
  return value ? 64 - (uint32_t)__builtin_clzll(value) : 0;
}

static inline uint32_t trailing_zeros(uint64_t value) {
  return value ? (uint32_t)__builtin_ctzll(value) : 64;
}

// The bits of an index into `count` things; at least one.
static inline uint32_t index_width(uint64_t count) { return count > 2 ? bit_length(count - 1) : 1; }

static inline bool is_power_of_two(uint64_t value) { return value && !(value & (value - 1)); }

static inline uint64_t divide_up(uint64_t dividend, uint64_t divisor) {
  return dividend / divisor + (dividend % divisor != 0);
}

// For a positive divisor.
static inline int64_t divide_rounding_down(int64_t dividend, int64_t divisor) {
  return dividend / divisor - (dividend % divisor < 0);
}

static inline uint64_t greatest_common_divisor(uint64_t a, uint64_t b) {
  while (b) {
    uint64_t rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

// Mixes a value into a hash.
static inline uint64_t hash_combine(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
  return hash ^ hash >> 29;
}

// The next number of a seeded sequence (SplitMix64), the same on every machine.
static inline uint64_t random_next(uint64_t *state) {
  uint64_t mixed = *state += UINT64_C(0x9e3779b97f4a7c15);
  mixed = (mixed ^ mixed >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
  mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94d049bb133111eb);
  return mixed ^ mixed >> 31;
}
