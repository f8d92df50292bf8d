// A word that one call sees and leaves waits in the adapter for the next.
#include <weft/stream.h>
typedef WEFT_STREAM(unsigned) Words;

unsigned probed_axis(Words *in, Words *out) {
#pragma HLS INTERFACE axis port = in
#pragma HLS INTERFACE axis port = out
  unsigned count = 0;
  for (; count < 3 && !weft_empty(in) && !weft_full(out); count++)
    weft_write(out, ~weft_read(in));
  return count;
}
