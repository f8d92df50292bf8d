// The store overwrites the word of a LUT RAM long before the division takes it.
unsigned word_with_two_users(const unsigned x[32]) {
  static unsigned counts[32];
  unsigned sum = 1;
  for (int i = 0; i < 32; i++) {
    unsigned old = counts[i];
    counts[i] = old + x[i];
    sum = (sum + x[i]) / (old | 1) + old;
  }
  return sum;
}
