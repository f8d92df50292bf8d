// Two stages between streams. CONTROL is the protocol of calls, and PORT that of the streams.
#include <weft/stream.h>

typedef WEFT_STREAM(unsigned) Words;

unsigned stages(Words *in, Words *out, unsigned gain, unsigned char divisor) {
#pragma HLS DATAFLOW
#pragma HLS INTERFACE mode=CONTROL port=return
#pragma HLS INTERFACE mode=PORT port=in
#pragma HLS INTERFACE mode=PORT port=out
  unsigned between[8], sum = 0;
  for (int i = 0; i < 8; i++)
    between[i] = weft_read(in) * gain;
  for (int i = 0; i < 8; i++) {
    weft_write(out, between[i] % (divisor | 1U));
    sum += between[i];
  }
  return sum;
}
