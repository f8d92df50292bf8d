// The inner loops start at a different place each time, and still unroll onto registers.
// options: --optimize speed
// cycles: 130
unsigned boxed(unsigned char keys[16]) {
  unsigned total = 0;
  for (int i = 1; i < 16; i++) {
    unsigned char key = keys[i];
    int j = i;
    for (; j > 0 && keys[j - 1] > key; j--)
      keys[j] = keys[j - 1];
    keys[j] = key;
    for (int k = i; k < 16; k++)
      total ^= keys[k] << k;
  }
  return total;
}
