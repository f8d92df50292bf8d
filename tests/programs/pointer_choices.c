// Pointers that may address several objects.
static const unsigned char fallback[4] = {3, 1, 4, 1};

unsigned pointer_choices(unsigned char first[8], unsigned char second[8], unsigned choice) {
  unsigned char local[8], *from = first, *to = local;
  for (int round = 0; round < 3; round++) {
    for (int i = 0; i < 8; i++)
      to[i] = from[7 - i] + round;
    unsigned char *old = from;
    from = to;
    to = round == 1 ? second : old;
  }
  unsigned even = 1, odd = 2;
  *(choice & 1 ? &odd : &even) += choice;
  const unsigned char *table = choice & 2 ? fallback : choice & 4 ? first + 3 : local + 1;
  return table[choice >> 3 & 3] + even * 3 + odd + (table == first + 3) + (from == to);
}
