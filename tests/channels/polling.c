// summary: interval 1,
#include <weft/stream.h>

typedef WEFT_STREAM(signed char) Bytes;

int polling(Bytes *in, Bytes *out) {
  int moved = 0;
  for (int i = 0; i < 12; i++) {
    signed char x;
    if (weft_try_read(in, &x))
      moved += weft_try_write(out, x / 2);
  }
  return moved;
}
