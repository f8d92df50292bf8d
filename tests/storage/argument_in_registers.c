// ports: s_axi_control_AWADDR !x_0 !y_0
// simulator: icarus
void top(const int x[3], int y[3]) {
#pragma HLS ARRAY_PARTITION variable=x complete
#pragma HLS ARRAY_PARTITION variable=y complete
#pragma HLS INTERFACE s_axilite port=x
#pragma HLS INTERFACE s_axilite port=y
#pragma HLS INTERFACE s_axilite port=return
  y[x[0] & 1] = x[1] ^ x[2];
}
