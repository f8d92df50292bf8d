// A low-pass FIR filter between two AXI4-Stream ports, which takes a sample in every cycle.
#include "stream_filter.h"

enum { GAIN_BITS = 8 }; // the weights add up to 256
static const int16_t weights[TAPS] = {3, 14, 43, 68, 68, 43, 14, 3};

void stream_filter(Samples *in, Samples *out) {
#pragma HLS INTERFACE axis port = in
#pragma HLS INTERFACE axis port = out
#pragma HLS INTERFACE ap_ctrl_none port = return
#pragma HLS PIPELINE II = 1
  static int16_t earlier[TAPS - 1];

  Sample sample = weft_read(in);
  int32_t sum = weights[0] * sample.data;
  for (int tap = TAPS - 1; tap > 0; tap--) {
    sum += weights[tap] * earlier[tap - 1];
    earlier[tap - 1] = sample.last ? 0 : tap > 1 ? earlier[tap - 2] : sample.data;
  }
  weft_write(out, (Sample){(int16_t)(sum >> GAIN_BITS), sample.last});
}
