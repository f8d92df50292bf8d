// cycles: 26000
// Each round reads four words of one table at once, from copies of it.
#define ROUND(x) x = box[x & 1023] ^ box[x >> 7 & 1023] ^ box[x >> 14 & 1023] ^ box[x >> 22]

unsigned four_lookups(unsigned x, unsigned long long scale) {
  unsigned box[1024];
  for (int i = 0; i < 1024; i++)
    box[i] = x = (x << 5 | x >> 27) + i;
  for (int i = 0; i < 4096; i++) {
    ROUND(x);
    x = (x << 1 | x >> 31) ^ i;
  }
  return x * scale * scale >> 32;
}
