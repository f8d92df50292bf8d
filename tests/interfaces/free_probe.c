// status: 1
// prints: cannot tell which call uses 'in', since the C asks whether it is empty or full
#include <weft/stream.h>
typedef WEFT_STREAM(int) Numbers;

void free_probe(Numbers *in, Numbers *out) {
#pragma HLS INTERFACE ap_ctrl_none port = return
  if (!weft_empty(in))
    weft_write(out, weft_read(in));
}
