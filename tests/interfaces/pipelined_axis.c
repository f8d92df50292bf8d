// options: --calls 60 --stalls 0
// prints: interval: 1.0\d cycles
#include <weft/stream.h>
typedef WEFT_STREAM(unsigned) Words;

unsigned pipelined_axis(Words *in, Words *out, unsigned gain) {
#pragma HLS PIPELINE II = 1
#pragma HLS INTERFACE axis port = in
#pragma HLS INTERFACE axis port = out
  weft_write(out, weft_read(in) * gain * gain);
  return ~gain;
}
