#include "../kernels/inputs.h"

float outliers(const float samples[1024], float threshold);

int main(void) {
  static float samples[1024];
  for (int call = 0; call < 2; call++) {
    FILL(samples, (float)between(0, 999) / 1000);
    outliers(samples, 0.95f); /* one in twenty */
  }
  return 0;
}
