// Writes on paths that exclude one another share a cycle.
// summary: interval 1,
#include <weft/stream.h>

typedef WEFT_STREAM(unsigned) Words;

void either_write(Words *in, Words *even, Words *odd) {
  for (int i = 0; i < 20; i++) {
    unsigned x = weft_read(in);
    if (x % 4 == 0)
      weft_write(even, x);
    else if (x % 2)
      weft_write(odd, x + 1);
    else
      weft_write(even, ~x);
  }
}
