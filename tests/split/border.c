// No pragma; static images, and a 5 x 5 stencil that leaves its border as it is.
// summary: (read through a window)
// cycles: 660
enum { HEIGHT = 16, WIDTH = 32 };

void top(const unsigned char in[HEIGHT][WIDTH], unsigned char out[HEIGHT][WIDTH]) {
  static unsigned char scaled[HEIGHT][WIDTH], blurred[HEIGHT][WIDTH];
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++)
      scaled[y][x] = in[y][x] * 3 / 4;
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++) {
      if (y < 2 || x < 2 || y >= HEIGHT - 2 || x >= WIDTH - 2) {
        blurred[y][x] = scaled[y][x];
        continue;
      }
      int sum = 0;
      for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++)
          sum += scaled[y + dy][x + dx];
      blurred[y][x] = sum / 32;
    }
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++)
      out[y][x] = blurred[y][x] > 70 ? 255 : 0;
}
