/* y = a' (a x) in Q16.16, with a 38 x 42. */
#include <stdint.h>

void q_atax(const int32_t a[1596], const int32_t x[42], int32_t y[42], int32_t ax[38]) {
  for (int col = 0; col < 42; col++)
    y[col] = 0;
  for (int row = 0; row < 38; row++) {
    ax[row] = 0;
    for (int col = 0; col < 42; col++)
      ax[row] = (int32_t)(ax[row] + ((int64_t)a[row * 42 + col] * x[col] >> 16));
    for (int col = 0; col < 42; col++)
      y[col] = (int32_t)(y[col] + ((int64_t)a[row * 42 + col] * ax[row] >> 16));
  }
}
