#include "../kernels/inputs.h"

uint8_t lookup(const int32_t table[1000], const int32_t keys[64]);

int main(void) {
  static int32_t table[1000], keys[64];
  FILL(table, (int32_t)i * 3 + between(0, 2));
  FILL(keys, between(-5, 3005));
  lookup(table, keys);
  return 0;
}
