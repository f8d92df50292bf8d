// A pipelined divider and a multiplier whose results wait for an inner loop.
// parts: call fork join merge steer slot queue unit
// options: --clock 6
unsigned stalled_units(const unsigned char a[6], const unsigned char b[6], unsigned char out[6]) {
  for (int i = 0; i < 6; i++)
    out[i] = a[i] / (b[i] | 1);
  unsigned total = 0;
  for (int i = 0; i < 6; i++) {
    total += (total | 1) * (a[i] * 65537u);
    for (int j = 0; j < (b[i] & 3); j++)
      total = total * 3 + j;
  }
  return total;
}
