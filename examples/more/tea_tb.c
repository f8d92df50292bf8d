#include "../kernels/inputs.h"

void tea(uint32_t text[64], const uint32_t key[4]);

int main(void) {
  static uint32_t text[64], key[4];
  FILL(text, draw());
  FILL(key, draw());
  tea(text, key);
  return 0;
}
