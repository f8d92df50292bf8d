// summary: a call every 2 cycles
static unsigned ones(unsigned x) {
#pragma HLS INLINE off // unmet: a pipeline cannot wait for a shared function
  unsigned count = 0;
  for (int bit = 0; bit < 20; bit++)
    count += x >> bit & 1;
  return count;
}

unsigned top(unsigned x, unsigned y) {
#pragma HLS PIPELINE II=2 // met: pipelined at 2
  return ones(x) * ones(y) * x * y;
}
