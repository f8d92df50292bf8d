// options: --verify --scheduler list
// The shortest call goes against the order of the blocks, and the reported minimum must allow for it.
static long slow(long x, int depth) {
  static unsigned char last = 8;
  unsigned char cells[36];
  for (int i = 0; i < 36; i++)
    cells[i] = (unsigned char)(depth + i + x);
  if (depth > 0)
    last = (unsigned char)slow(cells[12] / -2, depth - 1);
  return cells[last % 6];
}

static long quick(long x, int depth) {
  unsigned short value = (unsigned short)x;
  if (depth > 0)
    value = (unsigned short)slow(1706 & x, depth - 1);
  return value;
}

static long either(const unsigned char *bytes, long x, int depth) {
  static short last = 10;
  if (depth > 0)
    last = (short)(bytes[3] + last <= depth ? either(bytes, x + x, depth - 1) : quick(x, depth - 1));
  return last;
}

long shortest_call(const unsigned char bytes[6]) {
  (bytes[0] % 4 <= 1 ? quick : slow)(bytes[1], bytes[2] % 3);
  return either(bytes, bytes[4], bytes[5] % 3);
}
