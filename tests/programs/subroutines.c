// Functions that several callers share, with values that live across the calls.

static unsigned table[2][8];

__attribute__((noinline)) static unsigned stir(unsigned *words, unsigned count, unsigned seed) {
  for (unsigned i = 0; i < count; i++)
    seed = words[i] += seed * 5 + i;
  return seed;
}

__attribute__((noinline)) static unsigned *larger(unsigned *left, unsigned *right) {
  return stir(left, 2, 1) > stir(right, 3, *left) ? left : right;
}

unsigned subroutines(unsigned words[8], unsigned n) {
  unsigned local[4] = {n, 2, 3, 4}, before = n * 7, total = 0;
  for (unsigned i = 0; i < n % 4; i++)
    total += stir(table[i & 1], 8, total) ^ before;
  if (n & 16)
    total -= stir(words, n >> 5 & 7, total);
  *larger(local, words) ^= total;
  return *larger(table[1], local) + before + local[0];
}
