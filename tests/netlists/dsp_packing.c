// Each output has a sum or a register that Yosys 0.23 would pack into a DSP48E1 wrongly.
// xc7 --clock 30: DSP48E1>14
#include <stdint.h>

void dsp_packing(int8_t a, int8_t b, int8_t c, int8_t d, int16_t wide, uint16_t start,
                 int32_t wider, int32_t *summed_factor, int32_t *cut_product, int32_t *cut_sum,
                 int64_t *wide_term, int32_t *shifted_term, uint32_t *joined_term, int32_t *preset,
                 uint16_t *restarted, uint8_t *compared) {
  static int32_t last = 0;
  static uint16_t total = 0, level = 0;
  *summed_factor = (a + b) * c;
  *cut_product = (uint16_t)(a * d) + wide;
  *cut_sum = (int16_t)(b * wide + c * d) + d * wide;
  *wide_term = (int64_t)wider * wide + c * wide;
  *shifted_term = (uint8_t)(wide * (int16_t)start >> 17) + c * start;
  *joined_term = ((uint32_t)(uint8_t)a << 16 | (uint8_t)b * (uint8_t)c) + (uint8_t)d * start;
  *preset = last;
  last = a & 1 ? 9 : a * wide;
  *restarted = total;
  total = (b & 1 ? total : start) + a * c;
  *compared = level >= 4096;
  level += b * d;
}
