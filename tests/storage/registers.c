// bram: 0
// verilog: \A(?!.*ram_style)
int top(const unsigned char in[40]) {
  static int counts[40];
#pragma HLS ARRAY_PARTITION variable=counts complete
  for (int i = 0; i < 40; i++)
    counts[in[i] % 40] += counts[i] + 1;
  return counts[in[0] & 31];
}
