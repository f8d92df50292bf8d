#include "../kernels/inputs.h"

void row_norms(const uint8_t counts[256], const int16_t values[1024], float gain, float norms[256]);

int main(void) {
  static uint8_t counts[256];
  static int16_t values[1024];
  static float norms[256];
  for (int call = 0; call < 2; call++) {
    FILL(counts, between(0, 4));
    FILL(values, between(-1000, 1000));
    row_norms(counts, values, 0.01f, norms);
  }
  return 0;
}
