// Random inputs, for weft itself and for the natively compiled C. Uniform bits would overflow
// nearly every signed sum and miss nearly every array, so each call has a ceiling on magnitudes,
// and each of its arguments a range under that ceiling.
#pragma once

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { DRAW_ANY_BITS = UINT16_MAX };

typedef struct {
  unsigned short state[3];
  uint32_t ceiling; // in bits
  bool allows_negatives;
  bool has_tame_floats; // they are positive and of like size, so that sums do not cancel
} Draw;

static inline Draw draw_begin(uint64_t seed) {
  seed = (seed + 1) * UINT64_C(0x9e3779b97f4a7c15) >> 16; // so that near seeds start far apart
  return (Draw){
      .state = {(unsigned short)seed, (unsigned short)(seed >> 16), (unsigned short)(seed >> 32)}};
}

// POSIX fixes the sequence of nrand48, whose high bits are the good ones.
static inline uint32_t draw_below(Draw *draw, uint32_t limit) {
  return (uint32_t)((uint64_t)nrand48(draw->state) * limit >> 31);
}

static inline void draw_next_call(Draw *draw) {
  static const uint32_t ceilings[] = {
      DRAW_ANY_BITS, DRAW_ANY_BITS, DRAW_ANY_BITS, 28, 14, 10, 7, 5, 3, 2};
  draw->ceiling = ceilings[draw_below(draw, sizeof ceilings / sizeof *ceilings)];
  draw->allows_negatives = draw->ceiling == DRAW_ANY_BITS || draw_below(draw, 2);
}

static inline bool draw_bit_of(const uint8_t *bytes, uint32_t bit) {
  return bytes[bit / 8] >> bit % 8 & 1;
}

static inline void draw_fill(uint8_t *bytes, uint32_t from, uint32_t to, bool value) {
  for (uint32_t bit = from; bit < to; bit += 8 - bit % 8) {
    uint32_t mask = (to - bit < 8 ? (1U << (to - bit)) - 1 : UINT8_MAX) << bit % 8;
    bytes[bit / 8] = (uint8_t)(value ? bytes[bit / 8] | mask : bytes[bit / 8] & ~mask);
  }
}

// Zero, all ones, the signed extremes, or a neighbour of one of those.
static inline void draw_edge(Draw *draw, uint8_t *bytes, uint32_t width) {
  draw_fill(bytes, 0, width, draw_below(draw, 2));
  draw_fill(bytes, width - 1, width, draw_below(draw, 2));
  bytes[0] ^= draw_below(draw, 3) == 0;
}

// Little-endian elements of `size` bytes, extended from `width` bits as C stores them.
static inline void draw_values(Draw *draw, uint8_t *bytes, uint64_t count, uint32_t size,
                               uint32_t width, bool is_signed) {
  uint32_t bits = draw->ceiling < width ? draw->ceiling : width;
  if (draw_below(draw, 4) == 0)
    bits = 1 + draw_below(draw, bits);
  bool has_edges = draw->ceiling == DRAW_ANY_BITS && draw_below(draw, 2);
  for (; count > 0; count--, bytes += size) {
    for (uint32_t index = 0; index < size; index++)
      bytes[index] = (uint8_t)draw_below(draw, UINT8_MAX + 1);
    draw_fill(bytes, bits, width, is_signed && draw->allows_negatives && draw_below(draw, 2));
    if (has_edges && draw_below(draw, 2))
      draw_edge(draw, bytes, width);
    draw_fill(bytes, width, size * 8, is_signed && draw_bit_of(bytes, width - 1));
  }
}

static inline double draw_float_edge(Draw *draw, bool is_double) {
  static const double singles[] = {FLT_TRUE_MIN, FLT_MIN - FLT_TRUE_MIN, FLT_MIN, FLT_MAX,
                                   1 + FLT_EPSILON};
  static const double doubles[] = {DBL_TRUE_MIN, DBL_MIN - DBL_TRUE_MIN, DBL_MIN, DBL_MAX,
                                   1 + DBL_EPSILON};
  static const double common[] = {0, 0.5, 1, INFINITY, NAN};
  const double *edges = draw_below(draw, 2) ? common : is_double ? doubles : singles;
  return edges[draw_below(draw, sizeof common / sizeof *common)];
}

// Floats or doubles. Without a ceiling, some arguments span every exponent, and some have edges.
static inline void draw_floats(Draw *draw, uint8_t *bytes, uint64_t count, uint32_t size) {
  enum { USUAL_BITS = 8, TAME_BITS = 2 };
  bool is_double = size == sizeof(double), is_tame = draw->has_tame_floats;
  bool is_wild = draw->ceiling == DRAW_ANY_BITS && !is_tame;
  uint32_t bits = is_tame ? TAME_BITS : is_wild ? USUAL_BITS : draw->ceiling;
  int exponent = (int)draw_below(draw, bits + 1);
  uint32_t span = is_wild && draw_below(draw, 3) == 0 ? is_double ? DBL_MAX_EXP : FLT_MAX_EXP : 0;
  bool has_edges = is_wild && draw_below(draw, 2), is_whole = !span && draw_below(draw, 8) == 0;
  for (; count > 0; count--, bytes += size) {
    double value = erand48(draw->state);
    value += ldexp(erand48(draw->state), -48); // the rest of a double's digits
    value = ldexp(value, span ? (int)draw_below(draw, 2 * span) - (int)span : exponent);
    if (is_whole) // so that some are equal
      value = ceil(value);
    if (has_edges && draw_below(draw, 4) == 0)
      value = draw_float_edge(draw, is_double);
    if (draw->allows_negatives && !is_tame && draw_below(draw, 2))
      value = -value;
    float single = (float)value;
    memcpy(bytes, is_double ? (void *)&value : &single, size);
  }
}
