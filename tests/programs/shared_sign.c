// options: --target ice40
// Sums and differences whose operands have the same sign bits.
#include <stdint.h>

void shared_sign(int16_t x, int32_t *sum, int32_t *difference, int16_t *cut) {
  *sum = x + (x >> 3);
  *difference = (x >> 1) - (x >> 5);
  *cut = (int16_t)(x + (x >> 7));
}
