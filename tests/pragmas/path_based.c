// options: --scheduler path-based
void top(const unsigned a[8], unsigned b[8]) {
  for (int i = 0; i < 8; i++) {
#pragma HLS PIPELINE // unmet: the path-based scheduler overlaps nothing
#pragma HLS UNROLL factor=2 // met
    b[i] = a[a[i] % 8];
  }
}
