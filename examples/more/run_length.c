/* Packs 512 bytes into pairs of a count and a value; returns the bytes written. */
#include <stdint.h>

uint16_t run_length(const uint8_t bytes[512], uint8_t packed[1024]) {
  uint16_t size = 0;
  for (int at = 0; at < 512;) {
    int run = 1;
    while (at + run < 512 && run < 255 && bytes[at + run] == bytes[at])
      run++;
    packed[size++] = (uint8_t)run;
    packed[size++] = bytes[at];
    at += run;
  }
  return size;
}
