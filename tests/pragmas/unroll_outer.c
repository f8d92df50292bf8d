// summary: line 6: 96 iterations, 2 loops flattened
unsigned top(const unsigned a[6][32], unsigned b[6], unsigned c[32], unsigned stop) {
  unsigned s = 0;
  // Rows that are independent go through the inner loop together.
#pragma unroll 2 // met: unrolled by 2
  for (int i = 0; i < 6; i++) {
    unsigned row = 0;
    for (int j = 0; j < 32; j++)
      row += a[i][j];
    b[i] = row;
  }
  for (int i = 0; i < 3; i++) {
#pragma HLS UNROLL // met: unrolled fully
    for (int j = 0; j < 32; j++)
      c[j] = c[31 - j] + a[i][j];
  }
  for (int i = 0; i < 5; i++) {
#pragma HLS UNROLL factor=3 // met: unrolled by 3
    for (int j = 0; j < 32; j++)
      s = s * 3 + c[j];
    if (s % 8 == stop % 8)
      return s + i;
    if (s % 8 == 1)
      break;
  }
  return s;
}
