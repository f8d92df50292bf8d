// options: --verify
// The shortest call goes against the order of the blocks, and the reported minimum must allow for
// it.
static unsigned slow(unsigned x, int depth) {
  unsigned char cells[40];
  for (int i = 0; i < 40; i++)
    cells[i] = (unsigned char)(x + i);
  if (depth > 0)
    x = slow(x / 2, depth - 1);
  if (depth > 0)
    x = slow(x + 1, depth - 1);
  return cells[x % 40];
}

static unsigned quick(unsigned x, int depth) {
  static unsigned last;
  if (depth > 0)
    x = slow(x, depth - 1);
  return last += x;
}

static unsigned either(unsigned x, int depth) {
  if (depth > 0)
    x = (x & 4 ? either : quick)(x + x, depth - 1);
  return x * 5 ^ 1;
}

unsigned shortest_call(unsigned x, unsigned char choice) {
  x = (choice & 2 ? quick : slow)(x, choice % 3);
  return either(x, choice / 4 % 3);
}
