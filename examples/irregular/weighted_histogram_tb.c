#include "../kernels/inputs.h"

void weighted_histogram(const uint8_t keys[1024], const float weights[1024], float bins[256]);

int main(void) {
  static uint8_t keys[1024];
  static float weights[1024], bins[256];
  for (int call = 0; call < 2; call++) {
    FILL(keys, draw());
    FILL(weights, (float)between(1, 999) / 100);
    weighted_histogram(keys, weights, bins);
  }
  return 0;
}
