void free_ram(const unsigned in[4], unsigned out[4], unsigned key) {
#pragma HLS INTERFACE ap_ctrl_none port = return
  for (int i = 0; i < 4; i++)
    out[i] = in[3 - i] + key;
}
