// Each iteration reads what the one before wrote, and one loop may stop early.
unsigned no_burst_ahead_of_stores(unsigned a[40], const unsigned char b[40]) {
#pragma HLS INTERFACE m_axi port = a
#pragma HLS INTERFACE m_axi port = b
  for (int i = 0; i < 37; i++)
    a[i + 3] = a[i] * 5;
  unsigned sum = 0;
  for (int i = 0; i < 40 && b[i] % 8; i++)
    sum += a[b[i] % 40];
  return sum;
}
