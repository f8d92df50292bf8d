#include "../kernels/inputs.h"

uint16_t run_length(const uint8_t bytes[512], uint8_t packed[1024]);

int main(void) {
  static uint8_t bytes[512], packed[1024];
  FILL(bytes, i && between(0, 4) ? bytes[i - 1] : (uint8_t)draw());
  run_length(bytes, packed);
  return 0;
}
