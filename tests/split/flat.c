// An image as one row of words, with one loop over it.
// summary: (read through a window)
// cycles: 2100
enum { HEIGHT = 16, WIDTH = 128 };

void top(const unsigned char in[HEIGHT * WIDTH], unsigned char out[HEIGHT * WIDTH]) {
#pragma HLS DATAFLOW // met: 2 tasks
  unsigned char half[HEIGHT * WIDTH];
  for (int i = 0; i < HEIGHT * WIDTH; i++)
    half[i] = in[i] / 2;
  for (int i = WIDTH + 1; i < (HEIGHT - 1) * WIDTH - 1; i++)
    out[i] = half[i - WIDTH] + half[i - 1] + half[i + 1] + half[i + WIDTH];
}
