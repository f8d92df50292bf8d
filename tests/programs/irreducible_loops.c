// Loops with several entries: one made with goto, and Duff's device.
unsigned irreducible_loops(const unsigned from[16], unsigned to[16], unsigned x) {
  unsigned steps = x >> 4 & 7, count = (x & 15) + 1;
  if (x & 256)
    goto odd;
even:
  x = x * 3 + 1;
  if (!steps--)
    goto copy;
odd:
  x ^= x >> 5;
  if (steps--)
    goto even;
copy:;
  unsigned rounds = (count + 3) / 4;
  switch (count % 4) {
  case 0:
    do {
      *to++ = *from++ + x;
    case 3:
      *to++ = *from++;
    case 2:
      *to++ = *from++ ^ x;
    case 1:
      *to++ = *from++;
    } while (--rounds);
  }
  return x;
}
