// Words with padding, floats, a width that is no whole bytes, and a stream that nothing uses.
#include <weft/stream.h>

typedef struct {
  float level;
  char tag;
  long time;
} Event;
typedef WEFT_STREAM(Event) Events;
typedef WEFT_STREAM(unsigned _BitInt(12)) Codes;
typedef WEFT_STREAM(bool) Flags;

void odd_words(Events *in, Events *out, Codes *codes_in, Codes *codes_out, Flags *unused,
               Flags *flags) {
#pragma HLS INTERFACE axis port = in
#pragma HLS INTERFACE axis port = out
#pragma HLS INTERFACE axis port = codes_in
#pragma HLS INTERFACE ap_hs port = codes_out
  Event event = weft_read(in);
  event.level = -event.level;
  weft_write(out, event);
  weft_write(codes_out, weft_read(codes_in));
  weft_write(flags, event.tag & 1);
}
