#include "../kernels/inputs.h"

uint32_t rescale(const uint16_t samples[1024], const uint8_t divisors[1024], uint32_t limit);

int main(void) {
  static uint16_t samples[1024];
  static uint8_t divisors[1024];
  for (int call = 0; call < 2; call++) {
    FILL(samples, draw());
    FILL(divisors, draw());
    rescale(samples, divisors, 1000000); /* about one division in thirty samples */
  }
  return 0;
}
