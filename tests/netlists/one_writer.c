// A block RAM that is read and written in one cycle. Logic to settle a collision, or to give the
// output an initial value, would take a LUT or a flip-flop for each bit.
// xc7: RAMB18E1=1 FD.*<8 LUT.<16
// ecp5: DP16KD=1 TRELLIS_FF<8 LUT4<16
// ice40: SB_RAM40_4K=4 SB_DFF.*<8 SB_LUT4<16
#include <stdint.h>

uint32_t one_writer(uint16_t from, uint16_t to, uint32_t value) {
  static uint32_t words[512] = {0x80000001, 0xffffffff, 0x12345678, [511] = 0xfedcba98};
  uint32_t old = words[from & 511];
  words[to & 511] = value;
  return old;
}
