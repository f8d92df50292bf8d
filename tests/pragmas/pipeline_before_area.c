// The search must find the forwarding that the interval needs, whatever the goal.
// options: --optimize area
// summary: interval 1,
void top(const unsigned char a[64], unsigned short counts[256]) {
  for (int i = 0; i < 64; i++) {
#pragma HLS PIPELINE II=1 // met
    counts[a[i]]++;
  }
}
