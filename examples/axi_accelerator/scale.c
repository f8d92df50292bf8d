// Scales a buffer in memory into another, and returns the greatest result. A processor sets the
// arguments and starts the call over AXI4-Lite; the buffers are reached by an AXI4 master.
#include <stdint.h>

int32_t scale(const int32_t *samples, int32_t *scaled, int32_t count, int16_t gain) {
#pragma HLS INTERFACE m_axi port=samples offset=slave bundle=gmem depth=1024
#pragma HLS INTERFACE m_axi port=scaled offset=slave bundle=gmem depth=1024
#pragma HLS INTERFACE s_axilite port=count
#pragma HLS INTERFACE s_axilite port=gain
#pragma HLS INTERFACE s_axilite port=return
  int32_t peak = INT32_MIN;
  for (int32_t i = 0; i < count; i++) {
    int32_t value = (int32_t)((int64_t)samples[i] * gain >> 8);
    scaled[i] = value;
    peak = value > peak ? value : peak;
  }
  return peak;
}
