// options: --optimize speed
// summary: 4 operations on 2 mul: ALLOCATION demands it
// summary: 3 operations on 1 fmul: ALLOCATION demands it
void top(const unsigned char a[32], const unsigned char b[32], unsigned c[32], float *x, float y) {
#pragma HLS ALLOCATION operation instances=mul limit=2 // met: 4 operations on 2 units
#pragma HLS ALLOCATION instances=fmul limit=1 // met: on 1 unit
#pragma HLS ALLOCATION operation instances=sdiv limit=1 // unmet: no unit runs
  for (unsigned i = 0; i < 32; i++) {
#pragma HLS PIPELINE II=1 // unmet: limited by the mul units; pipelined at 2
    c[i] = (a[i] * b[i]) ^ (a[i] * i) ^ (b[i] * i) ^ (a[i] * a[i]);
  }
  *x = (*x * *x) * (y * y);
}
