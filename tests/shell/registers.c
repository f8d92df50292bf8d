#include <stdint.h>

typedef struct {
  uint32_t x, y, z;
} Triple;

int64_t registers(int8_t gain, int64_t bias, uint32_t *count, uint16_t *total, const int8_t bytes[10],
                  int16_t halves[10], Triple triples[3], int late) {
#pragma HLS INTERFACE s_axilite port=gain
#pragma HLS INTERFACE s_axilite port=bias
#pragma HLS INTERFACE s_axilite port=count
#pragma HLS INTERFACE s_axilite port=total
#pragma HLS INTERFACE s_axilite port=bytes
#pragma HLS INTERFACE s_axilite port=halves
#pragma HLS INTERFACE s_axilite port=triples bundle=side
#pragma HLS INTERFACE s_axilite port=late bundle=side offset=0x1c
#pragma HLS INTERFACE s_axilite port=return
  static uint32_t calls;
  int sum = 0;
  for (int i = 0; i < 10; i++) {
    halves[i] = (int16_t)(halves[i] + gain * bytes[i]);
    sum += bytes[i];
  }
  for (int i = 0; i < 3; i++)
    triples[i].z = triples[i].x ^ triples[i].y ^ (uint32_t)late;
  *count = ++calls;
  *total = (uint16_t)(*total + sum);
  return bias + sum;
}
