// TLAST comes with the last word that a call writes.
// variant: -DCONTROL=ap_ctrl_none
// broken: out_TLAST = 0; has the wrong TLAST
#include "control.h"

void array_streams(const short in[12], short out[12], const short shaken_in[12], int shaken_out[12],
                   unsigned count) {
  BLOCK_PRAGMAS
#pragma HLS INTERFACE axis port = in
#pragma HLS INTERFACE axis port = out
#pragma HLS INTERFACE ap_hs port = shaken_in
#pragma HLS INTERFACE ap_hs port = shaken_out
  for (unsigned i = 0; i < count % 13; i++) {
    short word = in[i];
    out[i] = (short)-word;
    shaken_out[i] = word * shaken_in[i];
  }
}
