// ports: x_3 y_3 y_3_ap_vld
// simulator: icarus
void top(const short x[4], int y[4]) {
#pragma HLS PIPELINE II=1
#pragma HLS ARRAY_PARTITION variable=x complete
#pragma HLS ARRAY_PARTITION variable=y complete
#pragma HLS INTERFACE ap_none port=x
#pragma HLS INTERFACE ap_vld port=y
  for (int i = 0; i < 4; i++)
    y[i] = x[i] * x[3 - i];
}
