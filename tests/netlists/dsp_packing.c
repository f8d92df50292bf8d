// Each output has a sum or a register that Yosys 0.23 would pack into a DSP48E1 wrongly.
// xc7: DSP48E1=7
#include <stdint.h>

void dsp_packing(int8_t a, int8_t b, int8_t c, int8_t d, int16_t wide, uint16_t start,
                 int32_t *summed_factor, int32_t *cut_product, int32_t *cascade, int32_t *preset,
                 uint16_t *restarted, uint8_t *compared) {
  static int32_t last = 0;
  static uint16_t total = 0, level = 0;
  *summed_factor = (a + b) * c;
  *cut_product = (uint16_t)(a * d) + wide;
  *cascade = (int16_t)(b * c + wide) + d * wide;
  *preset = last;
  last = a & 1 ? 9 : a * wide;
  *restarted = total;
  total = (b & 1 ? total : start) + a * c;
  *compared = level >= 4096;
  level += b * d;
}
