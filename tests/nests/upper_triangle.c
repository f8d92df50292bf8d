// hardware: loops
// LLVM leaves the outer loop from the inner one's guard too.
void upper_triangle(unsigned a[6][6]) {
  for (int i = 1; i < 6; i++) {
    a[0][i] *= a[0][0];
    for (int j = i + 1; j < 6; j++)
      a[i][j] += a[j][i] * a[i - 1][6 - j];
  }
}
