// The reader needs the total first, and the writer gives it last. So `words` must hold them all.
#include <weft/stream.h>

typedef WEFT_STREAM(unsigned) Words;

static void send(const unsigned in[COUNT], Words *words, Words *total, unsigned count) {
  unsigned sum = 0;
  for (unsigned i = 0; i < count; i++) {
    weft_write(words, in[i]);
    sum += in[i];
  }
  weft_write(total, sum);
}

static void receive(Words *words, Words *total, unsigned out[COUNT], unsigned count) {
  unsigned sum = weft_read(total);
  for (unsigned i = 0; i < count; i++)
    out[i] = sum - weft_read(words);
}

void crossed(const unsigned in[COUNT], unsigned out[COUNT], unsigned char fewer) {
#pragma HLS DATAFLOW
  Words words = {0}, total = {0};
#pragma HLS STREAM variable=words depth=DEPTH
  send(in, &words, &total, COUNT - (fewer & VARIES));
  receive(&words, &total, out, COUNT - (fewer & VARIES));
}
