#include "../kernels/inputs.h"

void q_atax(const int32_t a[1596], const int32_t x[42], int32_t y[42], int32_t ax[38]);

int main(void) {
  static int32_t a[1596], x[42], y[42], ax[38];
  FILL(a, between(-200000, 200000));
  FILL(x, between(-200000, 200000));
  q_atax(a, x, y, ax);
  return 0;
}
