// A loop of unknown length between FIFOs, with a word before and after it.
// broken: out_write = REAL && tick % 16 != 9; out\[\d+\] is
// broken: out_write = REAL || (tick % 16 == 9 && dut_out_full_n); out(\[\d+\])? is
// broken: out_full_n = 1'b1; out_write is high while the FIFO is full
// broken: in_empty_n = 1'b1; in is read while it has no word
// broken: in_read = REAL && tick % 16 != 9; , expected |left unread|more often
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
