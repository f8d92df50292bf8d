// options: --calls 6
// variant: --stalls 0
// variant: --simulator verilator
void master_copy(const unsigned *from, unsigned *to, unsigned count) {
#pragma HLS INTERFACE m_axi port = from offset = slave depth = 100
#pragma HLS INTERFACE m_axi port = to offset = slave depth = 100
#pragma HLS INTERFACE s_axilite port = count
#pragma HLS INTERFACE s_axilite port = return
  for (unsigned i = 0; i < count % 100; i++)
    to[i] = from[i] + 1;
}
