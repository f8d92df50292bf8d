// Designs that gain from knowing their likely paths. With -DBLIND they are built without.
#ifdef BLIND
#define LIKELY(options)
#else
#define PRAGMA(text) _Pragma(#text)
#define LIKELY(options) PRAGMA(HLS DISTRIBUTION options)
#endif

// One sample in 64 needs a division, which the next iteration waits for.
unsigned rare_division(const unsigned a[256], unsigned n) {
  unsigned level = 1;
  for (int i = 0; i < 256; i++) {
    LIKELY(branch = 0.016)
    if (a[i] == 0)
      level = (level + n) / (n + i + 1);
    level = level * 3 + a[i];
  }
  return level;
}

// One sample in 64 starts a search.
unsigned rare_loop(const unsigned a[256], unsigned n) {
  unsigned sum = 0;
  for (int i = 0; i < 256; i++) {
    LIKELY(branch = 0.016)
    if (a[i] == 0)
      for (unsigned j = 0; j < n; j++) {
        LIKELY(trips = 3)
        sum ^= a[(sum + j) & 255];
      }
    sum += a[i] * a[255 - i];
  }
  return sum;
}

// Two rare arms, a rare way out, and stores that later iterations read.
unsigned rare_arms(const unsigned a[256], unsigned n) {
  unsigned seen[128] = {0}, sum = 0;
  int i = 0;
  for (; i < 256; i++) {
    unsigned x = a[i] + seen[i & 127];
    LIKELY(branch = 0.016)
    if (a[i] == 0)
      sum = (sum + x) % (n + 7);
    seen[(i + 9) & 127] = sum += x;
    LIKELY(branch = 0.016)
    if (a[255 - i] == 0) {
      sum = sum / (n + i) + 5;
      LIKELY(branch = 0.0001)
      if (n + i > 400)
        break;
    }
    sum ^= x >> 3;
  }
  return sum + i;
}

// The division nearly always happens, and can run beside the other.
unsigned likely_division(const unsigned a[256], unsigned n) {
  unsigned first = a[1] / n, second = 0;
  LIKELY(branch = 0.95)
  if (a[2])
    second = a[3] / a[2];
  return first + second;
}

// The count is bounded by 255, but is nearly always 3.
unsigned short_loop(const unsigned a[256], unsigned n) {
  unsigned sum = 0;
  for (unsigned i = 0; i < (n & 255); i++) {
    LIKELY(trips = list(3 : 0.999, 255 : 0.001))
    sum += a[i] * a[i];
  }
  return sum;
}

// The long loop is almost never entered.
unsigned cold_loop(const unsigned a[256], unsigned n) {
  unsigned sum = 0;
  for (int i = 0; i < 32; i++)
    sum += a[i];
  LIKELY(branch = 0.0001)
  if (n == 0)
    for (int i = 0; i < 256; i++)
      for (int j = 0; j < 16; j++)
        sum += a[i] * a[j] ^ i;
  return sum;
}
