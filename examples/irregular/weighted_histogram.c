/* Adds each weight to its bin. An addition waits for another only if they are of the same bin. */
#include <stdint.h>

void weighted_histogram(const uint8_t keys[1024], const float weights[1024], float bins[256]) {
  for (int i = 0; i < 1024; i++)
    bins[keys[i]] += weights[i];
}
