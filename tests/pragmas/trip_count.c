// The hint is wrong for most calls, which must not matter.
// summary: cycles by LOOP_TRIPCOUNT
unsigned top(unsigned x, const unsigned a[40]) {
  unsigned s = 0;
  for (; x % 7; x /= 2) {
#pragma HLS LOOP_TRIPCOUNT min=1 max=2 avg=1 // met: taken as an estimate
#pragma HLS UNROLL off // met
    s += x;
  }
  for (int i = 0; i < 40; i++) {
#pragma HLS LOOP_TRIPCOUNT min=1 max=8 // unmet: always runs 40 times
#pragma HLS UNROLL off // met
    s += a[i];
  }
  return s;
}
