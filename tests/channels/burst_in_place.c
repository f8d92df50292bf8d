// requests: 1
// summary: interval 1,
void burst_in_place(unsigned *a, unsigned char first, unsigned char end) {
#pragma HLS INTERFACE m_axi port = a
  for (int i = first; i < end; i++)
    a[i] = a[i] * 3 + 1;
}
