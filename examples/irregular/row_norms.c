/* The squared length of each short row of a sparse matrix, times a gain. The next row starts while
   the last is still being converted and scaled. */
#include <stdint.h>

void row_norms(const uint8_t counts[256], const int16_t values[1024], float gain, float norms[256]) {
  int next = 0;
  for (int row = 0; row < 256; row++) {
    uint32_t sum = 0;
    for (int left = counts[row]; left > 0; left--, next++)
      sum += (uint32_t)(values[next] * values[next]);
    norms[row] = (float)sum * gain + 1;
  }
}
