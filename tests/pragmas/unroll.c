// summary: line 6: 10 iterations
// summary: line 18: 2 iterations
// summary: pragmas  4 of 7 met
unsigned top(const unsigned a[40], unsigned n) {
  unsigned s = 0;
  for (int i = 0; i < 39; i++) {
#pragma HLS UNROLL factor=4 // met: unrolled by 4
    s += a[i];
  }
  for (int i = 0; i < 24; i++) {
#pragma HLS UNROLL // met: unrolled fully
    s ^= a[i] + s;
  }
  for (unsigned x = n; x % 5; x /= 2) {
#pragma HLS UNROLL factor=3 skip_exit_check // met: with exit checks
    s += x;
  }
  for (int i = 0; i < 2; i++) {
#pragma HLS UNROLL off // met: not unrolled
    s += s >> 3;
  }
  for (unsigned x = n; x % 3; x /= 2) {
#pragma HLS UNROLL // unmet: its trip count has no known bound
    s += x;
  }
  for (int i = 0; i < 40; i++) {
#pragma HLS UNROLL factor=2 // unmet: optimised away
  }
  for (int i = 0; i < 9000; i++) {
#pragma HLS UNROLL // unmet: its copies would pass the limit
    s += s >> 3 ^ i;
  }
  return s;
}
