void copier(const int *from, int *to, int count) {
#pragma HLS INTERFACE m_axi port=from offset=direct
#pragma HLS INTERFACE m_axi port=to offset=direct
  for (int i = 0; i < count; i++)
    to[i] = from[i];
}
