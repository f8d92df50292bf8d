// interval: 2
// bram: 2
// simulator: icarus
int top(const int in[256], unsigned k) {
  int words[256];
#pragma HLS RESOURCE variable=words core=RAM_T2P_BRAM latency=4
  for (int i = 0; i < 256; i++)
    words[i] = in[i];
  int sum = 0;
  for (unsigned i = 0; i < 256; i++) {
#pragma HLS UNROLL off
    sum ^= words[i] ^ words[(i + k) % 256] ^ words[(i ^ k) % 256];
  }
  return sum;
}
