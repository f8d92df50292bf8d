// options: --calls 60
// prints: interval:
// broken: odd_ap_vld = ap_done; odd is
#include <weft/stream.h>
typedef WEFT_STREAM(unsigned) Words;

unsigned pipelined(Words *in, Words *out, unsigned gain, unsigned *odd) {
#pragma HLS PIPELINE II = 1
  static unsigned total;
  unsigned product = weft_read(in) * gain * gain;
  if (product & 1)
    *odd = product;
  if (gain & 2)
    weft_write(out, product);
  return total += product;
}
