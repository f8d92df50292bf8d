// options: --calls 30
// variant: -DCONTROL=ap_ctrl_chain
// variant: -DCONTROL=ap_ctrl_none
// variant: -DCONTROL=s_axilite
// variant: -DPIPELINED -DCONTROL=ap_ctrl_chain
// variant: -DPIPELINED -DCONTROL=ap_ctrl_none
// broken: shaken_ap_ack = 0; shaken\[0\] is left unread
#include "control.h"

unsigned handshakes(unsigned plain, unsigned valid, unsigned acked, unsigned shaken,
                    unsigned queued, unsigned *to_valid, unsigned *to_shaken, unsigned *to_axis,
                    unsigned *both) {
  BLOCK_PRAGMAS
#pragma HLS INTERFACE ap_none port = plain
#pragma HLS INTERFACE ap_vld port = valid
#pragma HLS INTERFACE ap_ack port = acked
#pragma HLS INTERFACE ap_hs port = shaken
#pragma HLS INTERFACE axis port = queued
#pragma HLS INTERFACE ap_vld port = to_valid
#pragma HLS INTERFACE ap_hs port = to_shaken
#pragma HLS INTERFACE axis port = to_axis
#pragma HLS INTERFACE ap_hs port = both
  if (plain & 1)
    *to_valid = valid * acked;
  if (valid & 1)
    *to_shaken = shaken * queued;
  *to_axis = acked ^ queued;
  *both += shaken;
  return plain * valid;
}
