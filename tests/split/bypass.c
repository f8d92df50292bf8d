// `scaled` goes round the blur, which takes two rows to fill. The border of `blurred` stays zero.
// summary: (read through a window)
// cycles: 600
enum { HEIGHT = 16, WIDTH = 32 };

void top(const unsigned char in[HEIGHT][WIDTH], short out[HEIGHT][WIDTH]) {
#pragma HLS DATAFLOW // met: 3 tasks
  unsigned char scaled[HEIGHT][WIDTH], blurred[HEIGHT][WIDTH] = {0};
#ifdef DEPTH
#pragma HLS STREAM variable=scaled depth=DEPTH
#endif
scale:
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++)
      scaled[y][x] = in[y][x] / 2;
blur:
  for (int y = 1; y < HEIGHT - 1; y++)
    for (int x = 1; x < WIDTH - 1; x++)
      blurred[y][x] = (scaled[y - 1][x] + scaled[y][x - 1] + scaled[y][x + 1] + scaled[y + 1][x]) / 4;
sharpen:
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++)
      out[y][x] = 2 * scaled[y][x] - blurred[y][x];
}
