// interval: 1
// bram: 0
int top(const int in[512], unsigned k) {
  int words[512];
#pragma HLS BIND_STORAGE variable=words impl=lutram
  for (int i = 0; i < 512; i++)
    words[i] = in[i];
  int sum = 0;
  for (unsigned i = 0; i < 512; i++) {
#pragma HLS UNROLL off
    sum ^= words[i] ^ words[(i + k) % 512] ^ words[(i ^ k) % 512];
  }
  return sum;
}
