// The grids are swept so often that the loops work on banked copies, with rows of an odd length.
// options: --optimize speed --budget lut=2500
// cycles: 5000
void banked_copy(unsigned char a[20][27], unsigned char b[20][27]) {
  for (int step = 0; step < 20; step++) {
    for (int y = 1; y < 19; y++)
      for (int x = 1; x < 26; x++)
        b[y][x] = a[y - 1][x] + a[y + 1][x] + (a[y][x - 1] ^ a[y][x + 1]);
    for (int y = 1; y < 19; y++)
      for (int x = 1; x < 26; x++)
        a[y][x] = b[y - 1][x] - b[y + 1][x] + (b[y][x - 1] & b[y][x + 1]);
  }
}
