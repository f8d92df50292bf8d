// summary: queue    between: 4 x 32 bits
// summary: pragmas  4 of 4 met
void top(const unsigned a[64], unsigned b[64]) {
#pragma HLS DATAFLOW // met: 2 tasks
  unsigned between[64];
#pragma HLS STREAM variable=between depth=4 // met: a FIFO
  for (int i = 0; i < 64; i++) {
#pragma HLS PIPELINE // met
    between[i] = a[i] + 1;
  }
  for (int i = 0; i < 64; i++) {
#pragma HLS PIPELINE // met
    b[i] = between[i] ^ 5;
  }
}
