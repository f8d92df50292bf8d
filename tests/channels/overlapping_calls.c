// The table must be written before the next call reads it.
#include <weft/stream.h>

typedef WEFT_STREAM(unsigned char) Bytes;

unsigned overlapping_calls(Bytes *in, Bytes *out, unsigned char step, unsigned *square) {
#pragma HLS PIPELINE
  static unsigned table[256];
  unsigned char x = weft_read(in);
  unsigned seen = table[step];
  table[(unsigned char)(step + 1)] = x * 77U + step;
  *square = x;
  weft_write(out, seen);
  return seen * seen * seen;
}
