// Outputs that nothing qualifies are read at ap_done, in the calls that write them.
// variant: -DCONTROL=ap_ctrl_none
// variant: -DACKNOWLEDGED
#include "control.h"

void no_valid(unsigned x, unsigned *always, unsigned *sometimes) {
  BLOCK_PRAGMAS
#pragma HLS INTERFACE ap_none port = always
#ifdef ACKNOWLEDGED
#pragma HLS INTERFACE ap_ack port = sometimes
#else
#pragma HLS INTERFACE ap_none port = sometimes
#endif
  static unsigned count;
  *always = count += x;
  if (x & 1)
    *sometimes = x * x;
}
