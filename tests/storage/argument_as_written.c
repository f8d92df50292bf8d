// ports: a_0 a_1 b_1_ce0
// options: --target textbook
int top(const int a[2], const int b[4]) {
#pragma HLS ARRAY_PARTITION variable=a complete
#pragma HLS ARRAY_PARTITION variable=b cyclic factor=2
  return a[0] * b[3] + b[a[1] & 3];
}
