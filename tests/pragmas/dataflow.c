// summary: line 7: 64 iterations, interval 1,
// summary: pragmas  2 of 4 met
void top(const unsigned a[64], unsigned b[64]) {
#pragma HLS DATAFLOW // unmet: one after another; it has fused loops instead
  unsigned between[64];
#pragma HLS STREAM variable=between depth=2 // unmet: one after another
  for (int i = 0; i < 64; i++) {
#pragma HLS PIPELINE // met
    between[i] = a[i] + 1;
  }
  for (int i = 0; i < 64; i++) {
#pragma HLS PIPELINE // met
    b[i] = between[i] ^ 5;
  }
}
