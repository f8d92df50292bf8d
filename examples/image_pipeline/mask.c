// Three stages that hand whole images on. They run together, and neither image is ever stored:
// the first becomes a FIFO and two line buffers, and the second a FIFO.
#include <stdint.h>

#ifndef WIDTH
#define WIDTH 64
#define HEIGHT 48
#endif

typedef uint8_t Pixel;

static void scale(const Pixel in[HEIGHT][WIDTH], Pixel out[HEIGHT][WIDTH], uint8_t gain) {
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++) {
      int scaled = in[y][x] * gain >> 6;
      out[y][x] = scaled > 255 ? 255 : scaled;
    }
}

static int clamp(int place, int size) { return place < 0 ? 0 : place >= size ? size - 1 : place; }

static void blur(const Pixel in[HEIGHT][WIDTH], Pixel out[HEIGHT][WIDTH]) {
  static const int weights[3][3] = {{1, 2, 1}, {2, 4, 2}, {1, 2, 1}};
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++) {
      int sum = 0;
      for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
          sum += weights[dy + 1][dx + 1] * in[clamp(y + dy, HEIGHT)][clamp(x + dx, WIDTH)];
      out[y][x] = sum >> 4;
    }
}

static void threshold(const Pixel in[HEIGHT][WIDTH], Pixel out[HEIGHT][WIDTH], Pixel level) {
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++)
      out[y][x] = in[y][x] > level ? 255 : 0;
}

void mask(const Pixel in[HEIGHT][WIDTH], Pixel out[HEIGHT][WIDTH], uint8_t gain, Pixel level) {
#ifndef UNASKED
#pragma HLS DATAFLOW
#endif
  Pixel scaled[HEIGHT][WIDTH], blurred[HEIGHT][WIDTH];
  scale(in, scaled, gain);
  blur(scaled, blurred);
  threshold(blurred, out, level);
}
