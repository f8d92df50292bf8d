#include <weft/stream.h>

typedef WEFT_PACKET(short) Sample;
typedef WEFT_STREAM(Sample) Samples;

void filter(Samples *in, Samples *out) {
#pragma HLS INTERFACE axis port=in
#pragma HLS INTERFACE axis port=out
#pragma HLS INTERFACE ap_ctrl_none port=return
#pragma HLS PIPELINE II=1
  static short older, old;
  Sample sample = weft_read(in);
  weft_write(out, {(short)(sample.data + 37 * old + older), sample.last});
  older = old;
  old = sample.data;
}
