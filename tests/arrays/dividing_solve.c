// The domain is a triangle, and its diagonal divides.
// arrays: 3x1 8x1
void dividing_solve(const unsigned char l[7][7], const unsigned short b[7], unsigned short x[7]) {
  for (int i = 0; i < 7; i++) {
    unsigned short rest = b[i];
    for (int j = 0; j < i; j++)
      rest -= l[i][j] * x[j];
    x[i] = rest / (l[i][i] | 1);
  }
}
