// options: --reassociate
// All sums and products here are exact, so any grouping must give the same result.
void float_regrouped(const signed char in[16], unsigned char count, float out[4]) {
  float sum = 3, product = 1, running = 0, largest = 0;
  for (int i = 0; i < (count & 15); i++) {
    sum = sum - in[i] + in[i + 1] - (in[15 - i] - 2.0f);
    product *= in[i] & 1 ? 2.0f : -0.5f;
  }
  for (int i = 0; i < 16; i++) {
    running += in[i];
    largest = running > largest ? running : largest;
  }
  out[0] = sum;
  out[1] = product;
  out[2] = largest;
  out[3] = (float)in[0] - in[1] - in[2] - in[3] + in[4];
}
