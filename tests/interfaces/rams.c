void rams(int single[8], const int slow[8], int both[8]) {
#pragma HLS INTERFACE ap_memory port = single storage_type = ram_1p
#pragma HLS INTERFACE ap_memory port = slow latency = 3
#pragma HLS INTERFACE ap_memory port = both latency = 2 storage_type = ram_1p
  for (int i = 0; i < 8; i++) {
    single[i] ^= slow[slow[i] & 7];
    both[7 - i] ^= single[i & 3];
  }
}
