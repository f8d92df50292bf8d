// A cell takes several cycles for each step.
// arrays: 2x1
void float_product(const float a[5][6], const float x[6], float y[5]) {
  for (int i = 0; i < 5; i++) {
    float sum = 0;
    for (int j = 0; j < 6; j++)
      sum += a[i][j] * x[j];
    y[i] = sum;
  }
}
