unsigned overlapping(unsigned left, unsigned right, unsigned *sum, unsigned *product) {
#pragma HLS INTERFACE ap_hs port=left
#pragma HLS INTERFACE ap_fifo port=right
#pragma HLS INTERFACE ap_hs port=sum
#pragma HLS INTERFACE ap_fifo port=product
#pragma HLS INTERFACE ap_ctrl_chain port=return
#pragma HLS PIPELINE II=1
  *sum = left + right;
  *product = left * right * left;
  return left ^ right;
}
