// The next word is read before this one is written.
// options: --stalls 0
// most cycles: 76
void stream_pipeline(const unsigned in[64], unsigned out[64]) {
#pragma HLS INTERFACE ap_fifo port=in
#pragma HLS INTERFACE ap_fifo port=out
  for (int i = 0; i < 64; i++) {
    unsigned word = in[i];
    out[i] = word * word * word;
  }
}
