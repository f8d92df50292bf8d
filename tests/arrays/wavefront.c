// A link is diagonal, and every point is an output.
// arrays: 4x1
void wavefront(unsigned char t[7][20]) {
  for (int i = 1; i < 7; i++)
    for (int j = 1; j < 20; j++)
      t[i][j] += t[i - 1][j] ^ t[i][j - 1] ^ (t[i - 1][j - 1] + i * j);
}
