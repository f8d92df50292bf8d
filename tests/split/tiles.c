// One after another, the three would take 8 x 192 cycles.
// summary: task     compute:
// summary: (ping-pong)
// cycles: 720
enum { TILES = 8, SIZE = 64 };

static void load(const unsigned *from, unsigned tile[SIZE]) {
  for (int i = 0; i < SIZE; i++)
    tile[i] = from[i];
}

static void compute(const unsigned in[SIZE], unsigned out[SIZE], int number) {
  for (int i = 0; i < SIZE; i++)
    out[i * 5 % SIZE] = in[SIZE - 1 - i] * 3 + number;
}

static void store(const unsigned tile[SIZE], unsigned *to) {
  for (int i = 0; i < SIZE; i++)
    to[i] = tile[i];
}

void top(const unsigned a[TILES * SIZE], unsigned b[TILES * SIZE]) {
  for (int t = 0; t < TILES; t++) {
#pragma HLS DATAFLOW // met: 3 tasks
    unsigned in[SIZE], out[SIZE];
    load(a + t * SIZE, in);
    compute(in, out, t);
    store(out, b + t * SIZE);
  }
}
