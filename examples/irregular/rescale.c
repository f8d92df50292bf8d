/* Sums the samples, and divides the sum by the next divisor whenever it passes a limit. */
#include <stdint.h>

uint32_t rescale(const uint16_t samples[1024], const uint8_t divisors[1024], uint32_t limit) {
  uint32_t sum = 0;
  for (int i = 0; i < 1024; i++) {
    sum += samples[i];
    if (sum > limit)
      sum /= divisors[i] + 2u;
  }
  return sum;
}
