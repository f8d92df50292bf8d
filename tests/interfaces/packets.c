// Side channels, of which `keep` is narrower on the ports than in the C.
// variant: -DCONTROL=ap_ctrl_none
// variant: -DCONTROL=ap_ctrl_chain --stalls 80
// broken: out_TREADY = 1'b1; out_TVALID (fell before|waits, but)
// broken: out_TREADY = REAL && tick % 16 != 9; out(\[\d+\]\S*)? is
// broken: out_TVALID = REAL && tick % 16 != 9; fell before|out\[\d+\]\S* is
// broken: out_TVALID = ap_start ? REAL : 1'bx; unknown
// broken: out_TUSER = REAL ^ !dut_out_TREADY; out_TVALID waits, but its word changed
// broken: out_TLAST = 0; out\[\d+\].last is 0
#include "control.h"
#include <weft/stream.h>

typedef struct {
  unsigned data;
  unsigned char keep, user;
  bool last;
} Beat;
typedef WEFT_STREAM(Beat) Beats;

void packets(Beats *in, Beats *out) {
  BLOCK_PRAGMAS
#pragma HLS INTERFACE axis port = in
#pragma HLS INTERFACE axis port = out
  Beat beat;
  int count = 0;
  do {
    beat = weft_read(in);
    beat.data += beat.keep;
    beat.keep = 0xff;
    weft_write(out, beat);
  } while (!beat.last && ++count < 20);
}
