// options: --calls 6
// variant: --simulator verilator
// broken: m_axi_gmem_ARLEN = REAL + 8'd16; across a 4 KB boundary|which the C does not
// broken: m_axi_gmem_ARADDR = REAL | 'hffc; across a 4 KB boundary
// broken: m_axi_gmem_ARADDR = REAL - 4096; reads address
// broken: m_axi_gmem_AWADDR = REAL - 4096; writes address
// broken: m_axi_gmem_ARBURST = 0; other than an INCR burst
// broken: m_axi_gmem_WLAST = 0; WLAST is missing
// broken: m_axi_gmem_WLAST = 1; WLAST comes too early
// broken: m_axi_gmem_WSTRB = 7; to\[\d+\] is
// broken: interrupt = 1; interrupts without cause
void master_copy(const unsigned *from, unsigned *to, unsigned count) {
#pragma HLS INTERFACE m_axi port = from offset = slave depth = 100
#pragma HLS INTERFACE m_axi port = to offset = slave depth = 100
#pragma HLS INTERFACE s_axilite port = count
#pragma HLS INTERFACE s_axilite port = return
  for (unsigned i = 0; i < count % 100; i++)
    to[i] = from[i] + 1;
}
