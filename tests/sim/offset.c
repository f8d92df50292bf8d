// What offset.v computes.
#include <stdint.h>

int16_t offset(int16_t amount, const int16_t from[3], int16_t to[3], uint8_t *calls) {
  for (int i = 0; i < 3; i++)
    to[i] = (int16_t)(from[i] + amount);
  ++*calls;
  return amount;
}
