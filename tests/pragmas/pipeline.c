// summary: line 7: 32 iterations, interval 1,
// summary: line 11: 32 iterations, interval 3,
// summary: line 19: 32 iterations, 3 cycles each
// summary: pragmas  4 of 6 met
void top(const unsigned a[32], const unsigned b[96], unsigned c[32], unsigned d[32]) {
  unsigned s = 0;
  for (int i = 0; i < 32; i++)
#pragma HLS PIPELINE // met: pipelined at 1
    s += a[i];
  // A slower pace than it could keep.
  for (int i = 0; i < 32; i++) {
#pragma HLS PIPELINE II=3 // met: pipelined at 3
    c[i] = a[i] * a[i] * s * i;
  }
  for (int i = 0; i < 32; i++) {
#pragma HLS PIPELINE II=1 // unmet: II=1 is not met: it is limited by the ports of b; pipelined at 2
    s += b[3 * i] ^ b[3 * i + 1] ^ b[3 * i + 2];
  }
  for (int i = 0; i < 32; i++) {
#pragma HLS PIPELINE off // met: do not overlap
    d[i] = b[a[i] % 64] + s;
  }
  for (int i = 0; i < 3; i++) {
#pragma HLS PIPELINE rewind // unmet: pipelined at 1; 'rewind' has no effect
#pragma HLS LOOP_TRIPCOUNT max=3 // met: not needed
    c[i] = i;
  }
}
