// A window slides along an array of unknown length, and reads no word that the C does not.
// loop: interval 1
void window(const short *x, int *y, unsigned char count) {
  for (int i = 0; i < count; i++)
    y[i] = x[i] - 3 * x[i + 1] + (x[i + 2] ^ x[i + 3]) + x[i + 4];
}
