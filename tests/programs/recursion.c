// Recursion through one function and through several, with local arrays, addresses of locals and
// structs by value.
typedef struct {
  unsigned words[5];
} Big;

static unsigned fibonacci(unsigned n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

static unsigned odd_part(unsigned n);
static unsigned even_part(unsigned n) { return n ? 3 * odd_part(n - 1) ^ n : 1; }
static unsigned odd_part(unsigned n) { return n ? even_part(n / 2) - even_part(n / 3) * n : 7; }

static void sort(short *words, int low, int high) {
  if (low >= high)
    return;
  int split = low;
  for (int i = low; i <= high; i++)
    if (words[i] <= words[high]) {
      short moved = words[i];
      words[i] = words[split];
      words[split++] = moved;
    }
  sort(words, low, split - 2);
  sort(words, split, high);
}

static void tally(unsigned n, unsigned *total, Big big) {
  unsigned own = n, digits[3] = {n, n * 5, big.words[n % 5]};
  big.words[n % 4] += n;
  if (n)
    tally(n - 1, &own, big);
  *total += own * digits[own % 3] + big.words[own % 5];
}

unsigned recursion(short words[12], unsigned n) {
  unsigned total = fibonacci(n % 8) + even_part(n >> 3 & 31);
  sort(words, 0, 11);
  tally(n % 6, &total, (Big){{1, 2, n, 4, 5}});
  return total;
}
