// summary: tile_1
void top(const unsigned a[4][32], unsigned b[4][16]) {
  for (int t = 0; t < 4; t++) {
#pragma HLS DATAFLOW // met: 2 tasks
    unsigned tile[32];
#pragma HLS ARRAY_PARTITION variable=tile cyclic factor=2 // met
#pragma HLS STREAM variable=tile type=pipo depth=3 // met: 3 banks
    for (int i = 0; i < 32; i++)
      tile[i] = a[t][i] + 1;
    for (int i = 0; i < 16; i++)
      b[t][i] = tile[2 * i] ^ tile[31 - 2 * i];
  }
}
