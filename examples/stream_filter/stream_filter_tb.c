// Checks the C: an impulse gives the weights, and a step settles at its own height.
#include "stream_filter.h"

#include <stdio.h>

enum { LENGTH = 2 * TAPS, HEIGHT = -12345 };

static int check_packet(Samples *out, int first, const int16_t *wanted, int count) {
  int errors = 0;
  for (int index = 0; index < LENGTH; index++) {
    Sample sample = weft_read(out);
    errors += sample.last != (index == LENGTH - 1);
    errors += index >= first && index < first + count && sample.data != wanted[index - first];
  }
  return errors;
}

int main(void) {
  Samples in = {0}, out = {0};
  for (int index = 0; index < LENGTH; index++)
    weft_write(&in, (Sample){HEIGHT, index == LENGTH - 1});
  for (int index = 0; index < LENGTH; index++)
    weft_write(&in, (Sample){index == 0 ? 256 : 0, index == LENGTH - 1});
  while (!weft_empty(&in))
    stream_filter(&in, &out);

  int errors = check_packet(&out, TAPS - 1, (const int16_t[]){HEIGHT, HEIGHT}, 2);
  errors += check_packet(&out, 0, (const int16_t[]){3, 14, 43, 68, 68, 43, 14, 3, 0}, TAPS + 1);
  printf("C testbench: %d errors\n", errors);
  weft_free(&in);
  weft_free(&out);
  return errors != 0;
}
