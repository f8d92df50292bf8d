// summary: line 5 (scan): 2 loops flattened, interval 2,
// summary: line 17: 4 iterations
unsigned top(const unsigned a[64], const unsigned b[8][64], unsigned n) {
  unsigned s = 0, i = 0;
  scan: while (i < 64) {
#pragma HLS PIPELINE II=2 // met: pipelined at 2
    i++;
    if (a[i - 1] & 1)
      continue;
    if (a[i - 1] & 2) {
      s++;
      continue;
    }
    s += a[a[i - 1] % 64];
  }
  i = 0;
  do {
#pragma HLS UNROLL factor=2 // met: unrolled by 2
    unsigned j = 0;
    do {
#pragma HLS PIPELINE // met: pipelined at 1
      s += b[i][j];
    } while (++j < 64);
  } while (++i < 8);
  while (1) {
#pragma HLS UNROLL factor=4 // met: unrolled by 4
    if (i >= n % 64)
      break;
    s ^= a[i++];
  }
  for (int row = 0; row < 8; row++) {
#pragma HLS PIPELINE II=4 // met: pipelined at 4
    for (int column = 0; column <= row; column++)
      s += b[row][column];
  }
  return s;
}
