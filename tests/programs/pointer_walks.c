// Pointers as induction variables, compared and subtracted, in both directions.
static const int *find_negative(const int *begin, const int *end) {
  for (; begin != end; begin++)
    if (*begin < 0)
      return begin;
  return 0;
}

long pointer_walks(int values[12], short pairs[12]) {
  for (int *low = values, *high = values + 11; low < high; low++, high--) {
    int kept = *low;
    *low = *high;
    *high = kept;
  }
  const int *negative = find_negative(values + 2, values + 12);
  for (short *pair = pairs + 11; pair > pairs + 1; pair -= 2)
    pair[0] ^= pair[-1];
  if (!negative)
    return -1;
  pairs[negative - values] = 7;
  return values + 5 - negative;
}
