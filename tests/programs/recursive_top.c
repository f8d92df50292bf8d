// The top function calls itself, and swaps its arrays on the way.
unsigned recursive_top(unsigned from[4], unsigned to[4], unsigned char n) {
  if (n % 8 == 0)
    return from[0];
  to[n % 4] += from[n / 2 % 4];
  unsigned below = recursive_top(to, from, n % 8 - 1);
  return below * 3 + to[below % 4];
}
