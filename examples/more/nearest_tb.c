#include "../kernels/inputs.h"

void nearest(const int8_t points[512], const int8_t centres[32], uint8_t labels[128]);

int main(void) {
  static int8_t points[512], centres[32];
  static uint8_t labels[128];
  FILL(points, draw());
  FILL(centres, draw());
  nearest(points, centres, labels);
  return 0;
}
