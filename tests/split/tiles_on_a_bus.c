// The pragma is in a function that a loop of unknown length calls.
// summary: queue    tile: 2 x 32 bits
// options: --stalls 20
static void copy(const unsigned *from, unsigned *to, unsigned key) {
  for (int i = 0; i < 32; i++)
    to[i] = from[i] ^ key;
}

static void process(const unsigned *a, unsigned *b, unsigned key) {
#pragma HLS DATAFLOW // met: 2 tasks
  unsigned tile[32];
  copy(a, tile, key);
  copy(tile, b, 5);
}

void top(const unsigned a[256], unsigned b[256], unsigned char count) {
#pragma HLS INTERFACE m_axi port=a // met
#pragma HLS INTERFACE m_axi port=b // met
  for (int t = 0; t < count % 9; t++)
    process(a + 32 * t, b + 32 * t, t);
}
