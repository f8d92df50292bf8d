// summary: line 4: 16 iterations, interval 4,
void top(const short a[16][8], int b[16], unsigned char n) {
  // The inner loop is unrolled, in spite of its own pragma.
  for (int i = 0; i < 16; i++) {
#pragma HLS PIPELINE II=4 // met: pipelined at 4
    int s = 0;
    for (int j = 0; j < 8; j++) {
#pragma HLS PIPELINE // unmet: the PIPELINE of line 5 unrolls its loop fully
      s += a[i][j];
    }
    b[i] = s;
  }
  for (int i = 0; i < 16; i++) {
#pragma HLS PIPELINE // unmet: a loop inside it cannot be unrolled, since its trip count has no known bound
    for (unsigned x = (unsigned)b[i] + n; x % 3; x = x / 2)
      b[i] ^= (int)x;
  }
}
