// pipes: x_value_pipe
// hardware: array
// A computed value is broadcast, over a triangle.
void substitution(const unsigned l[6][6], const unsigned b[6], unsigned x[6]) {
  for (int i = 0; i < 6; i++) {
    unsigned sum = 0;
    for (int j = 0; j < i; j++)
      sum += l[i][j] * x[j];
    x[i] = b[i] - sum;
  }
}
