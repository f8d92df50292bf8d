// summary: queue    between: 2 x 33 bits
// options: --calls 20
void top(const unsigned a[256], unsigned b[256], unsigned char count) {
#pragma HLS DATAFLOW // met: 2 tasks
  unsigned between[256];
  for (int i = 0; i < count; i++)
    between[i] = a[i] * 7;
  for (int i = 0; i < count / 2; i++)
    b[i] = between[i] + 1;
}
