// options: --optimize area
// summary: line 15: 8 iterations
static unsigned mix(unsigned x) {
  for (int round = 0; round < 20; round++)
    x ^= x >> 3 | x << 7;
  return x;
}

static unsigned twice(unsigned x) {
#pragma HLS PIPELINE // met: its loops are unrolled
  return mix(x) + 1;
}

void top(unsigned a[8]) {
  for (int i = 0; i < 8; i++)
    a[i] = twice(a[i]);
}
