// `step` is odd, so no word is touched twice. Unaided, weft must assume that any is.
// options: --scheduler list --pipeline
// summary: line 7: 64 iterations, interval 1,
// summary: line 12: 64 iterations, interval 1,
void top(unsigned a[64], unsigned b[64], unsigned c[64], unsigned x) {
  unsigned step = x | 1;
  for (unsigned i = 0; i < 64; i++) {
#pragma HLS DEPENDENCE variable=a inter false // met: taken at its word
#pragma HLS DEPENDENCE variable=b inter false // unmet: no innermost loop of its own accesses a RAM 'b'
    a[i * step % 64] *= x;
  }
  for (unsigned i = 0; i < 64; i++) {
#pragma HLS DEPENDENCE variable=b type=inter dependent=true distance=16 // met
    b[i * step % 16] *= x;
  }
  for (unsigned i = 0; i < 64; i++) {
#pragma HLS PIPELINE // unmet: limited by a recurrence
#pragma HLS DEPENDENCE variable=c inter WAR false // met
#pragma HLS DEPENDENCE variable=c inter // unmet: neither false nor a distance
    c[i * step % 64] *= x;
  }
}
