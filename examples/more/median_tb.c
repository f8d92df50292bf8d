#include "../kernels/inputs.h"

void median(const uint8_t image[2304], uint8_t filtered[2304]);

int main(void) {
  static uint8_t image[2304], filtered[2304];
  FILL(image, draw());
  median(image, filtered);
  return 0;
}
