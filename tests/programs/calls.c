// Every call is inlined, whatever its attributes and however it passes its arguments.
#include <stdlib.h>

typedef struct {
  unsigned long long low, high;
} Pair;

typedef struct {
  unsigned words[6];
} Big;

unsigned declared_loosely();

__attribute__((noinline)) static Pair split(unsigned x) { return (Pair){x & 0xffff, x >> 16}; }

__attribute__((optnone, noinline)) static unsigned pick(Big big, unsigned index) {
  big.words[0] ^= index;
  return big.words[index % 6];
}

inline __attribute__((always_inline)) void bump(unsigned *counter) {
  if (counter)
    ++*counter;
}

unsigned calls(unsigned a, unsigned b, short c) {
  Pair pair = split(a);
  Big big = {{a, b, 3, 4, (unsigned)pair.low, (unsigned)pair.high}};
  bump(&b);
  bump(NULL);
  return pick(big, b) + big.words[0] + declared_loosely(a) + abs(c);
}

unsigned declared_loosely(unsigned x) { return x >> 1; }
