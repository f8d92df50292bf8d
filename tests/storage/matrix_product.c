// ports: a_7_q0 b_7_q0 c_d0
// interval: 1
void top(const short a[8][8], const short b[8][8], int c[8][8]) {
#pragma HLS ARRAY_PARTITION variable=a complete dim=2
#pragma HLS ARRAY_PARTITION variable=b complete dim=1
  for (int i = 0; i < 8; i++)
    for (int j = 0; j < 8; j++) {
#pragma HLS PIPELINE II=1
      c[i][j] = 0;
      for (int k = 0; k < 8; k++)
        c[i][j] += a[i][k] * b[k][j];
    }
}
