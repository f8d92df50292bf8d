// options: --calls 8
// variant: -DCONTROL=s_axilite
// variant: -DCONTROL=s_axilite -DCHAINED
// broken: s_axi_control_BRESP = 2; answers with an error
// broken: s_axi_control_WSTRB = 4'hf; , expected
// broken: s_axi_other_BVALID = 0; s_axi_other does not answer
#include "control.h"

unsigned long registers(unsigned long wide, signed char narrow, unsigned *out, unsigned short *both,
                        unsigned char bytes[7], const unsigned long longs[3], unsigned apart) {
  BLOCK_PRAGMAS
#ifdef CHAINED
#pragma HLS INTERFACE ap_ctrl_chain port = return
#endif
#pragma HLS INTERFACE s_axilite port = wide
#pragma HLS INTERFACE s_axilite port = narrow
#pragma HLS INTERFACE s_axilite port = out
#pragma HLS INTERFACE s_axilite port = both
#pragma HLS INTERFACE s_axilite port = bytes
#pragma HLS INTERFACE s_axilite port = longs
#pragma HLS INTERFACE s_axilite port = apart bundle = other
  for (int i = 0; i < 7; i += 2)
    bytes[i] += bytes[6 - i] + apart;
  if (narrow & 1)
    *out = (unsigned)(wide >> 20);
  *both += narrow;
  return wide + longs[apart % 3];
}
