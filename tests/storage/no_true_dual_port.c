// options: --target ice40
// warning: type is not met.*2 read ports and 1 write port
int top(const int in[256], unsigned k) {
  int words[256];
#pragma HLS BIND_STORAGE variable=words type=ram_t2p
  for (int i = 0; i < 256; i++)
    words[i] = in[i];
  int sum = 0;
  for (unsigned i = 0; i < 256; i++) {
#pragma HLS UNROLL off
    sum ^= words[i] ^ words[(i + k) % 256] ^ words[(i ^ k) % 256];
  }
  return sum;
}
