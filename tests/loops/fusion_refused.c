// The second loop reads backward what the first wrote, and the third needs the second's result.
void fusion_refused(unsigned a[40], unsigned b[40]) {
  unsigned sum = 0;
  for (int i = 0; i < 40; i++)
    a[i] += (unsigned)i;
  for (int i = 0; i < 40; i++)
    sum += b[i] = a[39 - i];
  for (int i = 0; i < 40; i++)
    a[i] ^= sum;
}
