// Side channels, of which `keep` is narrower on the ports than in the C.
// variant: -DCONTROL=ap_ctrl_none
// variant: -DCONTROL=ap_ctrl_chain --stalls 80
// variant: --simulator verilator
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
