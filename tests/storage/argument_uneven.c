// ports: a_0_0_d0 a_2_1_q0 b_2_ce0 !b_3_ce0
// verilog: \[3:0\] a_0_0_address0.*\[2:0\] a_1_1_address0.*\[1:0\] a_2_0_address0
// simulator: icarus
// options: --target ice40 --optimize area
void top(int a[7][5], const unsigned char b[9]) {
#pragma HLS ARRAY_PARTITION variable=a block factor=3 dim=1
#pragma HLS ARRAY_PARTITION variable=a cyclic factor=2 dim=2
#pragma HLS ARRAY_PARTITION variable=b block factor=4
  for (int i = 0; i < 9; i++)
    a[b[i] % 7][i % 5] += i;
}
