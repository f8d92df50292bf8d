// Streams of structs, at the ports too, and an array of streams.
// options: --stalls 30
#include <weft/stream.h>

typedef struct {
  unsigned x, y, z;
} Point;
typedef WEFT_STREAM(Point) Points;

static void turn(Points *in, Points *out) {
  for (int i = 0; i < 20; i++) {
    Point point = weft_read(in);
    weft_write(out, (Point){point.y, point.z + 1, point.x});
  }
}

void top(Points *in, Points *out) {
#pragma HLS INTERFACE axis port=in // met
#pragma HLS DATAFLOW // met: 3 tasks
  static Points between[2];
  turn(in, &between[0]);
  turn(&between[0], &between[1]);
  turn(&between[1], out);
}
