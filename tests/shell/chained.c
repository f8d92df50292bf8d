int chained(int step) {
#pragma HLS INTERFACE s_axilite port=step
#pragma HLS INTERFACE s_axilite port=return
#pragma HLS INTERFACE ap_ctrl_chain port=return
  static int total;
  return total += step;
}
