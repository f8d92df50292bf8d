static unsigned shared(unsigned x) {
#pragma HLS INLINE off // met: its calls share one copy
  return x * x + 1;
}

static unsigned limited(unsigned x) { return x * (x + 3); }

__attribute__((noinline)) static unsigned copied(unsigned x) {
#pragma HLS INLINE // met: inlined in 2 places
  return x ^ x >> 5;
}

static unsigned depth(unsigned x) {
#pragma HLS INLINE recursive // unmet: it is recursive
  return x < 2 ? x : depth(x - 1) + depth(x - 2);
}

unsigned unused(unsigned x) {
#pragma HLS INLINE // unmet: 'top' calls no function 'unused'
  return x;
}

unsigned top(unsigned x, unsigned y) {
#pragma HLS ALLOCATION function instances=limited limit=1 // met: its calls share one copy
#pragma HLS ALLOCATION function instances=missing limit=1 // unmet: calls no function 'missing'
  return shared(x) + shared(y) + limited(x) + limited(y) + copied(x) + copied(y) + depth(x % 5);
}
