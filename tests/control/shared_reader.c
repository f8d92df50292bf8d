// cycles: 2150
// Calls of a shared function make a loop with many ways round, which must not become a nest.
static unsigned char bytes[64];
static unsigned place, window;

__attribute__((noinline)) static unsigned take(int count) {
  for (int i = 0; i < count; i++)
    window = window << 3 ^ bytes[place++ & 63];
  return window;
}

unsigned shared_reader(const unsigned char in[64]) {
  unsigned sum = 0, kind;
  for (int i = 0; i < 64; i++)
    bytes[i] = in[i];
  for (int i = 0; i < 64; i++) {
    kind = take(1);
    if (kind & 1)
      sum += take(kind >> 1 & 3);
    else if (kind & 2)
      sum ^= take(2) + take(1);
    else
      sum -= take(1) & take(3);
  }
  return sum;
}
