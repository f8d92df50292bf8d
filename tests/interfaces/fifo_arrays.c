// Arrays in order move only the words that the C touches.
void fifo_arrays(const int in[16], int out[16], unsigned count) {
#pragma HLS INTERFACE ap_fifo port = in
#pragma HLS INTERFACE ap_fifo port = out
  for (unsigned i = 0; i < count % 17; i++)
    out[i] = in[i] ^ (int)i;
}
