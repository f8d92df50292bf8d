// ports: a_0_q0 a_1_q0 !a_0_q1 b_q1
// simulator: icarus
int top(const short a[16], const short b[16]) {
#pragma HLS BIND_STORAGE variable=a type=ram_1p latency=3
#pragma HLS ARRAY_PARTITION variable=a cyclic factor=2
  int sum = 0;
  for (int i = 0; i < 16; i++)
    sum += a[i] + b[i];
  return sum;
}
