// A loop of unknown length between FIFOs, with a word before and after it.
#include <weft/stream.h>
typedef WEFT_STREAM(short) Shorts;
typedef WEFT_STREAM(long) Longs;

int fifo_streams(Shorts *in, Longs *out, unsigned char count) {
  static int calls;
  long sum = weft_read(in);
  for (int i = 0; i < count % 32; i++) {
    sum += weft_read(in);
    if (sum & 3)
      weft_write(out, sum * 3);
  }
  weft_write(out, -sum);
  return ++calls;
}
