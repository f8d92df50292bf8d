void two_bundles(const long *from, long *to, int count) {
#pragma HLS INTERFACE m_axi port=from offset=direct bundle=source max_read_burst_length=256
#pragma HLS INTERFACE m_axi port=to offset=direct bundle=sink max_write_burst_length=32
  for (int i = 0; i < count; i++)
    to[i] = from[i];
}
