// interval: 3
// bram: 0
// verilog: "distributed".*words_stage
// simulator: icarus
int top(const int in[32], unsigned k) {
  int words[32];
#pragma HLS BIND_STORAGE variable=words type=ram_s2p impl=lutram latency=2
  for (int i = 0; i < 32; i++)
    words[i] = in[i];
  int sum = 0;
  for (unsigned i = 0; i < 32; i++) {
#pragma HLS UNROLL off
    sum ^= words[i] ^ words[(i + k) % 32] ^ words[(i ^ k) % 32];
  }
  return sum;
}
