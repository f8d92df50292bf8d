// hardware: loops
// Guards by counters and by data, a table, a counter that wraps, values that go round, and a result.
unsigned guards(unsigned a[16], unsigned b[16], unsigned *total) {
  static const unsigned char weights[4] = {3, 1, 4, 1};
  unsigned first = a[0], second = a[1];
  for (unsigned char i = 250; i != 4; i++) {
    unsigned char at = (unsigned char)(i + 6);
    if (at > 0 && a[at - 1] % 3 == 0)
      b[at] = first * weights[a[at] % 4];
    unsigned old = first;
    first = second;
    second = old;
  }
  for (int i = 7; i >= 0; i -= 2)
    for (int j = i; j < 8; j++)
      a[j] += b[9 - i] + a[j / 2];
  for (int i = 0; i < 5; i++)
    for (unsigned char j = 0; j < i; j++)
      second += a[7 - j];
  *total += a[7];
  return second + b[3];
}
