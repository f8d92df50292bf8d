#include "../kernels/inputs.h"

void biquad(const int16_t x[256], const int16_t k[5], int16_t y[256]);

int main(void) {
  static int16_t x[256], k[5], y[256];
  FILL(k, between(-12000, 12000));
  for (int call = 0; call < 2; call++) {
    FILL(x, draw());
    biquad(x, k, y);
  }
  return 0;
}
