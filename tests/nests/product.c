// options: --array 2x3
// pipes: a_pipe b_pipe
// hardware: array
// In place, with the reduction in the middle, on an array that the sizes do not divide by.
void product(const short a[5][4], const short b[4][7], unsigned c[5][7], unsigned scale) {
  for (int i = 0; i < 5; i++) {
    for (int j = 0; j < 7; j++)
      c[i][j] *= scale;
    for (int k = 0; k < 4; k++)
      for (int j = 0; j < 7; j++)
        c[i][j] += (unsigned)(a[i][k] * b[k][j]);
  }
}
