// options: --array 1x3
// pipes: h_pipe x_pipe
// hardware: array
// Floats are added in the order of the source. The first and last words of y are left alone.
void filter(const float x[11], const float h[4], float y[10]) {
  for (int n = 0; n < 8; n++) {
    float sum = 0;
    for (int k = 0; k < 4; k++)
      sum += h[k] * x[n + k];
    y[n + 1] = sum;
  }
}
