// Whether a stream is empty must not hang on timing, so it is a ring within one task.
// options: --calls 20
#include <weft/stream.h>

unsigned top(const unsigned char a[40]) {
#pragma HLS DATAFLOW // unmet: the stream 'odd' is asked whether it is empty
  WEFT_STREAM(unsigned char) odd = {0};
  for (int i = 0; i < 40; i++)
    if (a[i] & 1)
      weft_write(&odd, a[i]);
  unsigned sum = 0;
  for (unsigned char word; weft_try_read(&odd, &word);)
    sum = sum * 3 + word;
  return sum;
}
