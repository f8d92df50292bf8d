// Values cross the corners of tiles, and the result comes from one cell.
// arrays: 2x3
unsigned short corners(const unsigned char a[6], const unsigned char b[8]) {
  unsigned short t[6][8][12];
  for (int i = 0; i < 6; i++)
    for (int j = 0; j < 8; j++)
      for (int k = 0; k < 12; k++)
        t[i][j][k] = i > 0 && j > 0 && k > 0 ? 3 * t[i - 1][j - 1][k] + t[i][j - 1][k - 1] + t[i - 1][j][k] + t[i][j][k - 1]
                                             : a[i] + k * b[j];
  return t[5][7][11];
}
