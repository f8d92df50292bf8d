// ports: a_0_address0 a_3_q1 !a_address0 !a_4_ce0
// interval: 1
// simulator: icarus
int top(const int a[64]) {
#pragma HLS ARRAY_PARTITION variable=a cyclic factor=4
  int sum = 0;
  for (int i = 0; i < 64; i++) {
#pragma HLS UNROLL factor=8
    sum ^= a[i];
  }
  return sum;
}
