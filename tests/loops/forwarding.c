// Neighbouring samples often hit the same bin, and some are skipped.
// loop: interval 1
void forwarding(const unsigned char samples[200], unsigned short totals[8]) {
  for (int i = 0; i < 200; i++)
    if (samples[i] % 64 != 5)
      totals[samples[i] >> 5] += samples[i];
}
