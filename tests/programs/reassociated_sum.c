// options: --reassociate --calls 20
float reassociated_sum(const float a[16], double b, double *scaled) {
  float sum = 0;
  for (int i = 0; i < 16; i++)
    sum += a[i];
  *scaled = b * 3.3 * 1.7;
  return sum + 0.1f + 0.7f;
}
