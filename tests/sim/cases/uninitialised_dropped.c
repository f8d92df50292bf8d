// status: 0
// options: --calls 20
// prints: [1-9]\d* undefined
// prints: PASS: 20 calls
unsigned uninitialised_dropped(unsigned x, unsigned char which) {
  unsigned some[4];
  some[0] = x;
  some[2] = x + 1;
  return some[which & 3];
}
