// options: --scheduler list --pipeline
// summary: line 4: 64 iterations, interval 1,
static void scale(unsigned *words, unsigned x) {
  for (unsigned i = 0; i < 64; i++) {
#pragma HLS DEPENDENCE variable=words inter false // met: taken at its word
    words[i * (x | 1) % 64] *= x;
  }
}

// Its pointer stands for two arrays, and the promise holds for only one in each call.
static void count(unsigned *once, unsigned *often, unsigned x) {
  for (unsigned i = 0; i < 64; i++) {
#pragma HLS DEPENDENCE variable=once inter false // unmet: no effect
    once[i]++;
    often[i * x % 2] *= x;
  }
}

void top(unsigned a[64], unsigned b[64], unsigned x) {
  scale(a, x);
  count(a, b, x);
  count(b, a, x);
}
