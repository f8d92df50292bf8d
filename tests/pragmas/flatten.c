// summary: line 5: 8 iterations, not pipelined
// summary: line 10: 160 iterations, 2 loops flattened
// summary: pragmas  2 of 3 met
void top(unsigned a[8][20], unsigned b[8][20]) {
  for (int i = 0; i < 8; i++)
    for (int j = 0; j < 20; j++) {
#pragma HLS LOOP_FLATTEN off // met: not flattened
      a[i][j] = a[7 - i][19 - j] + 1;
    }
  for (int i = 0; i < 8; i++) {
    for (int j = 0; j < 20; j++) {
#pragma HLS LOOP_FLATTEN // met: 2 loops are one
      b[i][j] += b[7 - i][j];
    }
    b[i][0] += b[i][1] + b[i][2] + b[i][3] + b[i][4] + b[i][5];
  }
  for (int j = 0; j < 20; j++) {
#pragma HLS LOOP_FLATTEN // unmet: it needs an outer loop
    a[0][j] = 0;
  }
}
