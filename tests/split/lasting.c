// Words of a static array that this call does not write are those of an earlier one.
// options: --calls 10
void top(const unsigned char a[20], unsigned b[64]) {
#pragma HLS DATAFLOW // unmet: words of 'seen' may last from call to call
  static unsigned seen[64];
  for (int i = 0; i < 20; i++)
    seen[a[i] % 64] = i + 1;
  for (int i = 0; i < 64; i++)
    b[i] = seen[i];
}
