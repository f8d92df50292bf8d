// Two stores have queues, and the loop after them reads what they may still hold.
unsigned swaps(const unsigned char from[32], const unsigned char to[32], unsigned words[8]) {
  for (int i = 0; i < 32; i++) {
    unsigned first = words[from[i] % 8], second = words[to[i] % 8];
    words[from[i] % 8] = second * first * 5;
    words[to[i] % 8] = first + i;
  }
  unsigned sum = 0;
  for (int i = 7; i >= 0; i--)
    sum = 3 * sum + words[i];
  return sum;
}
