// Elements narrower than the bus, scattered accesses, and reads of what was just written.
// options: --calls 8
// variant: -DCONTROL=ap_ctrl_none
#include "control.h"

unsigned long master_mixed(const unsigned char keys[20], unsigned short counts[8],
                           const unsigned long *wide, unsigned *fixed) {
  BLOCK_PRAGMAS
#pragma HLS INTERFACE m_axi port = keys offset = direct
#pragma HLS INTERFACE m_axi port = counts offset = direct
#pragma HLS INTERFACE m_axi port = wide offset = direct depth = 9
#pragma HLS INTERFACE m_axi port = fixed offset = off bundle = second latency = 20 depth = 4
  for (int i = 3; i < 17; i++)
    counts[keys[i] % 8]++;
  fixed[2] = fixed[1] + counts[4];
  return wide[keys[5] % 9];
}
