// The last tile is shorter, and the arrays outlive the tiles.
// summary: queue    y: 2 x 32 bits
// options: --calls 12
void top(const unsigned a[256], unsigned c[256], unsigned char n) {
  unsigned x[32], y[32];
  for (int t = 0; t < n; t += 32) {
#pragma HLS DATAFLOW // met: 3 tasks
    int len = n - t < 32 ? n - t : 32;
    for (int i = 0; i < len; i++)
      x[i] = a[t + i];
    for (int i = 0; i < len; i++)
      y[i] = x[i] * x[i];
    for (int i = 0; i < len; i++)
      c[t + i] = y[i];
  }
}
