// bram: 1
int top(const int in[4], unsigned k) {
  int words[4];
#pragma HLS BIND_STORAGE variable=words type=ram_s2p impl=bram
  for (int i = 0; i < 4; i++)
    words[i] = in[i];
  int sum = 0;
  for (unsigned i = 0; i < 4; i++) {
#pragma HLS UNROLL off
    sum ^= words[i] ^ words[(i + k) % 4] ^ words[(i ^ k) % 4];
  }
  return sum;
}
