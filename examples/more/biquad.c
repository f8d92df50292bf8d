/* A second-order recursive filter in Q2.14, which keeps its state from call to call. */
#include <stdint.h>

void biquad(const int16_t x[256], const int16_t k[5], int16_t y[256]) {
  static int16_t x1, x2, y1, y2;
  for (int n = 0; n < 256; n++) {
    int64_t sum = (int64_t)k[0] * x[n] + k[1] * x1 + k[2] * x2 - k[3] * y1 - k[4] * y2;
    sum >>= 14;
    x2 = x1;
    x1 = x[n];
    y2 = y1;
    y[n] = y1 = (int16_t)(sum > 32767 ? 32767 : sum < -32768 ? -32768 : sum);
  }
}
