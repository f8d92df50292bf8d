// Left alone, the dear arm would stay a block of its own.
// summary: interval 6,
void top(const unsigned a[384], const unsigned char pick[32], unsigned b[32]) {
  for (int i = 0; i < 32; i++) {
#pragma HLS PIPELINE II=6 // met: pipelined at 6
    unsigned s = 0;
    if (pick[i] == 3)
      for (int j = 0; j < 12; j++)
        s += a[(12 * i + j) ^ pick[i]];
    b[i] = s;
  }
}
