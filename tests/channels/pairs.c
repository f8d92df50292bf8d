// Two reads an iteration, and a recurrence that must outlast the bubbles between them.
// summary: interval 2,
#include <weft/stream.h>

typedef WEFT_STREAM(unsigned char) Bytes;

unsigned pairs(Bytes *in, const unsigned char next[256]) {
  unsigned char at = 0;
  unsigned sum = 0;
  for (int i = 0; i < 30; i++) {
    at = next[at ^ weft_read(in)];
    sum += at * weft_read(in) * (unsigned)i;
  }
  return sum;
}
