// bram: 1
// warning: impl=uram is not met.*block RAM
int top(const int in[256], unsigned k) {
  int words[256];
#pragma HLS BIND_STORAGE variable=words type=ram_s2p impl=uram
  for (int i = 0; i < 256; i++)
    words[i] = in[i];
  int sum = 0;
  for (unsigned i = 0; i < 256; i++) {
#pragma HLS UNROLL off
    sum ^= words[i] ^ words[(i + k) % 256] ^ words[(i ^ k) % 256];
  }
  return sum;
}
