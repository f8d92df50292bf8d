// Loads that depend on one another, and a store, share one port whose words take three cycles.
int slow_port(unsigned char next[16], unsigned char start) {
#pragma HLS INTERFACE ap_memory port=next storage_type=ram_1p latency=3
  int sum = 0;
  for (int i = 0; i < 16; i++) {
    unsigned char at = next[(start + i) % 16] % 16;
    sum += next[at];
    next[at] = sum;
  }
  return sum;
}
