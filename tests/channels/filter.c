// A filter moves a word in every cycle, through a divider that stalls with the rest.
// summary: interval 1,
#include <weft/stream.h>

typedef WEFT_STREAM(unsigned short) Samples;

void filter(Samples *in, Samples *out, unsigned char count) {
  static unsigned short last, before;
  for (int i = 0; i < count; i++) {
    unsigned short x = weft_read(in);
    weft_write(out, (unsigned)x * last / (before | 1));
    before = last;
    last = x;
  }
}
