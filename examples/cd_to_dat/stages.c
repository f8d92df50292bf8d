// The four stages of the converter. Each is a polyphase filter: of the filter that would run at
// `up` times its input's rate, it computes only the samples that are kept, from only the taps that
// meet an input.
#include "coefficients.h"

#include <stdint.h>

enum { HISTORY = 64 }; // a power of two, and at least the taps of a phase plus `down`

// Every actor has its own copy of these.
static int16_t history[HISTORY];
static uint8_t next;

static int16_t round_and_saturate(int64_t sum) {
  int64_t rounded = (sum + (1 << 14)) >> 15;
  return (int16_t)(rounded > INT16_MAX ? INT16_MAX : rounded < INT16_MIN ? INT16_MIN : rounded);
}

// Row j of the coefficients is the phase that output j takes.
static void resample(const int16_t *x, int16_t *y, int up, int down, const int16_t *rows, int taps) {
#pragma HLS INLINE
  for (int i = 0; i < down; i++)
    history[(next + i) & (HISTORY - 1)] = x[i];
  for (int j = 0; j < up; j++) {
    int newest = next + (j * down / up);
    int64_t sum = 0;
    for (int k = 0; k < taps; k++)
      sum += rows[(j * taps) + k] * history[(newest - k) & (HISTORY - 1)];
    y[j] = round_and_saturate(sum);
  }
  next += down;
}

void up_2_down_1(const int16_t x[1], int16_t y[2]) { resample(x, y, 2, 1, rows_a, TAPS_A); }
void up_4_down_3(const int16_t x[3], int16_t y[4]) { resample(x, y, 4, 3, rows_b, TAPS_B); }
void up_5_down_7(const int16_t x[7], int16_t y[5]) { resample(x, y, 5, 7, rows_c, TAPS_C); }
void up_4_down_7(const int16_t x[7], int16_t y[4]) { resample(x, y, 4, 7, rows_d, TAPS_D); }
