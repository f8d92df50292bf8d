// Extremes, saturation and overflow.
#include <stdint.h>

static int16_t clamp(int x) { return (int16_t)(x > 32767 ? 32767 : x < -32768 ? -32768 : x); }

void arithmetic_intrinsics(int16_t a, int16_t b, uint16_t c, uint16_t d, int results[16]) {
  results[0] = a < b ? a : b;
  results[1] = a > b ? a : b;
  results[2] = c < d ? c : d;
  results[3] = c > d ? c : d;
  results[4] = a < 0 ? -a : a;
  results[5] = clamp(a + b);
  results[6] = clamp(a - b);
  results[7] = (uint16_t)(c + d) < c ? 65535 : (uint16_t)(c + d);
  results[8] = c > d ? c - d : 0;
  results[9] = (a > b) - (a < b);
  int16_t narrow;
  uint16_t natural;
  results[10] = __builtin_add_overflow(a, b, &narrow) ? narrow : 1;
  results[11] = __builtin_sub_overflow(a, b, &narrow) ? narrow : 2;
  results[12] = __builtin_mul_overflow(a, b, &narrow) ? narrow : 3;
  results[13] = __builtin_add_overflow(c, d, &natural) ? natural : 4;
  results[14] = __builtin_sub_overflow(c, d, &natural) ? natural : 5;
  results[15] = __builtin_mul_overflow(c, d, &natural) ? natural : 6;
}
