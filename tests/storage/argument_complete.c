// ports: in_0 in_2 out_0 out_2_ap_vld both_1_i both_1_o both_1_o_ap_vld !in_0_ap_vld !out_0_i
// simulator: icarus
void top(short in[3], int out[3], char both[2], unsigned char k) {
#pragma HLS ARRAY_PARTITION variable=in complete
#pragma HLS ARRAY_PARTITION variable=out type=complete dim=1
#pragma HLS ARRAY_PARTITION variable=both
  out[k % 3] = in[k / 3 % 3] + in[1];
  both[k >> 7] ^= 5;
}
