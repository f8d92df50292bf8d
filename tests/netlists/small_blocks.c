// A LUT RAM, a product and a delay line with an enable, which Yosys 0.23 drops from an SRL16E.
// xc7: RAM32M=2 DSP48E1=1 SRL16E=0
// ecp5: TRELLIS_DPR16X4=4 MULT18X18D=1
// ice40 --device up5k: SB_RAM40_4K=1 SB_MAC16=1
#include <stdint.h>

int32_t small_blocks(int16_t left, int16_t right, uint8_t from, uint8_t to) {
  static uint8_t words[32] = {9, 8, 7};
  static uint8_t line[8];
  uint8_t old = words[from & 31], delayed = line[7];
  words[to & 31] = left;
  for (int index = 7; index > 0; index--)
    line[index] = line[index - 1];
  line[0] = right & 15;
  return left * right ^ old ^ delayed << 8;
}
