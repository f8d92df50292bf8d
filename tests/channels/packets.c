// The word that is read ends the loop, so no later one may be taken.
// summary: interval 1,
#include <weft/stream.h>

typedef WEFT_PACKET(short) Beat;
typedef WEFT_STREAM(Beat) Beats;

int packets(Beats *in, Beats *out) {
  int sum = 0;
  Beat beat;
  do {
    beat = weft_read(in);
    sum += beat.data;
    weft_write(out, (Beat){(short)(beat.data * 3), beat.last});
  } while (!beat.last);
  return sum;
}
