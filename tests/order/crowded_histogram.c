// Most loads find their index in the queue.
void crowded_histogram(const unsigned char bin[64], const unsigned weight[64], unsigned sums[4]) {
  for (int i = 0; i < 64; i++)
    if (weight[i] & 3)
      sums[bin[i] % 4] = sums[bin[i] % 4] * weight[i] + i;
}
