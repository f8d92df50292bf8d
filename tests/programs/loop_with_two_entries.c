/* A cycle that is no natural loop, with a dependence through memory. */
#include <stdint.h>

void loop_with_two_entries(uint32_t a[64], uint8_t n) {
  uint32_t i = n & 2;
  if (n & 1)
    goto step;
square:
  a[i + 1] = a[i] * a[i] + 3;
step:
  if (++i < 40u + (n >> 4))
    goto square;
}
