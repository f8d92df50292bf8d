// The lanes of the entry block part and meet within a call, though its return leads back to it.
unsigned no_loop(unsigned a[4], const unsigned *b) {
  unsigned first = a[0];
  a[0] = a[1] + b[0];
  a[1] = first * b[1];
  a[3] = 7;
  return a[2];
}
