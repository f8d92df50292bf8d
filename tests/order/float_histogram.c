// Few of the 256 words go to a bin that is still being added to.
// most cycles: 310
void float_histogram(const unsigned short bin[256], const float weight[256], float sums[1024]) {
  for (int i = 0; i < 256; i++)
    sums[(bin[i] + 37 * i) % 1024] += weight[i];
}
