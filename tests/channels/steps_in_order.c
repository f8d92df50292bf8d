// Loops in a row, with a narrow counter, a step of two, a pointer and a copy.
#include <string.h>

unsigned steps_in_order(const unsigned in[40], unsigned *out) {
#pragma HLS INTERFACE ap_fifo port = in
#pragma HLS INTERFACE ap_fifo port = out
  unsigned sum = 0, rest[10];
  for (unsigned char i = 0; i < 10; i++)
    sum += in[i];
  for (int i = 10; i < 30; i += 2)
    *out++ = in[i] - in[i + 1];
  memcpy(rest, in + 30, sizeof rest);
  return sum ^ rest[sum % 10];
}
