// Both ports of a block RAM write, where the family can.
// xc7: RAMB18E1=1 FD.*<40
// ecp5: DP16KD=1 TRELLIS_FF<40
// ice40: SB_RAM40_4K=4 SB_DFF.*<60
#include <stdint.h>

uint16_t two_writers(uint16_t first, uint16_t second, uint16_t value) {
  static uint16_t words[1024] = {1, 2, 3, 0xffff};
  unsigned even = first & 1022, odd = (second & 1022) + 1;
  uint16_t left = words[even], right = words[odd];
  words[even] = right + value;
  words[odd] = left ^ value;
  return left - right;
}
