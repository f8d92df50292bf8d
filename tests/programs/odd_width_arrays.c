// Elements with fewer bits than they take in memory, and a result in two registers.
#include <stdbool.h>

_BitInt(70) odd_width_arrays(const _BitInt(12) samples[9], unsigned _BitInt(5) codes[9],
                             bool negative[9], _BitInt(33) *last) {
  _BitInt(70) total = 0;
  for (int i = 0; i < 9; i++) {
    total = total * 3 + samples[i] + negative[i];
    codes[i] += (unsigned _BitInt(5))samples[i];
    negative[i] = samples[i] < 0;
  }
  *last = (_BitInt(33))total;
  return total;
}
