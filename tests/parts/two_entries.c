// A cycle with two ways in, a divider that takes one token at a time, and state between calls.
// parts: control_merge unit
unsigned char two_entries(unsigned char x, unsigned char y) {
  static unsigned char last = 7;
  unsigned char steps = x & 7;
  if (y & 1)
    goto second;
first:
  last += x / (y | 2);
second:
  last ^= steps + y;
  if (steps--)
    goto first;
  return last;
}
