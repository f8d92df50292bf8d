// The actors of the networks in this folder. The hashes stand for work of different lengths.

static unsigned hash(unsigned x, int rounds) {
  for (int round = 0; round < rounds; round++)
    x = (x ^ x >> 15) * 0x2c1b3c6d + round;
  return x;
}

unsigned light(unsigned x) { return hash(x, 5); }
unsigned medium(unsigned x) { return hash(x, 17); }
unsigned heavy(unsigned x) { return hash(x, 41); }

unsigned mix(unsigned a, unsigned b) { return a + (b ^ b << 3); }
unsigned offset(unsigned x, int by) { return x + by; }
int less_one(int n) { return n - 1; }
_Bool is_positive(int n) { return n > 0; }
// True for a quarter of all hashes.
_Bool is_rare(unsigned x) { return x >> 30 == 0; }

void halve(unsigned x, unsigned *left, unsigned *right) {
  *left = 2 * x;
  *right = 2 * x + 1;
}

void scatter(unsigned x, unsigned parts[4]) {
  for (int i = 0; i < 4; i++)
    parts[i] = x + i;
}

unsigned gather(const unsigned parts[4]) { return parts[0] ^ parts[1] ^ parts[2] ^ parts[3]; }

// An up-sampler: one firing for each index below the count.
unsigned ramp(unsigned x, int index) { return x + 7 * index; }

// A down-sampler: *largest starts at zero, and leaves after the last firing.
void peak(unsigned x, unsigned *largest) {
  if (x > *largest)
    *largest = x;
}
