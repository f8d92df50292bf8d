// A product that waits in two registers, all of which Yosys 0.23 would drop on iCE40.
// ice40 --device up5k --clock 90 --scheduler asap --pipeline: SB_MAC16=1
#include <stdint.h>

void late_product(const int16_t a[8], const int16_t b[8], const uint8_t first[8],
                  const uint8_t second[8], const uint8_t third[8], int32_t c[8]) {
  for (int i = 0; i < 8; i++)
    c[third[second[first[i] & 7] & 7] & 7] = a[i] * b[i];
}
