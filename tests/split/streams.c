// summary: task     scale:
// summary: queue    scaled: 2 x 8 bits
// cycles: 535
#include <weft/stream.h>

enum { HEIGHT = 16, WIDTH = 32 };
typedef WEFT_STREAM(unsigned char) Pixels;

static void scale(const unsigned char in[HEIGHT * WIDTH], Pixels *out) {
  for (int i = 0; i < HEIGHT * WIDTH; i++)
    weft_write(out, in[i] * 3 / 4);
}

static void blur(Pixels *in, Pixels *out) {
  static unsigned char above[2][WIDTH];
  unsigned columns[3] = {0};
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++) {
      unsigned char pixel = weft_read(in);
      columns[0] = columns[1];
      columns[1] = columns[2];
      columns[2] = above[0][x] + 2 * above[1][x] + pixel;
      above[0][x] = above[1][x];
      above[1][x] = pixel;
      if (y >= 2 && x >= 2)
        weft_write(out, (columns[0] + 2 * columns[1] + columns[2]) >> 4);
    }
}

static void threshold(Pixels *in, unsigned char *out) {
  for (int i = 0; i < (HEIGHT - 2) * (WIDTH - 2); i++)
    out[i] = weft_read(in) > 90 ? 255 : 0;
}

void top(const unsigned char in[HEIGHT * WIDTH], unsigned char out[HEIGHT * WIDTH]) {
  Pixels scaled = {0}, blurred = {0};
  scale(in, &scaled);
  blur(&scaled, &blurred);
  threshold(&blurred, out);
  weft_free(&scaled);
  weft_free(&blurred);
}
