// warning: the array is written.*latency=0 is not met.*'pair' needs none.*RAM and ROM cores
int top(unsigned k) {
  static int counts[64], marks[64];
  int pair[2] = {(int)k, 3}, product;
#pragma HLS BIND_STORAGE variable=counts type=rom_1p
#pragma HLS BIND_STORAGE variable=marks type=ram_s2p impl=bram latency=0
#pragma HLS BIND_STORAGE variable=pair type=ram_1p
#pragma HLS RESOURCE variable=product core=Mul_LUT
  product = counts[k % 64]++ * marks[k / 64 % 64]++;
  return product + pair[0] + pair[1];
}
