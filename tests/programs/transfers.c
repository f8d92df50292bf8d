// memset, memcpy and memmove, of constant and variable lengths, overlapping either way.
#include <string.h>

void transfers(unsigned words[12], unsigned char bytes[16], unsigned choice) {
  unsigned copy[12];
  memcpy(copy, words, sizeof copy);
  memmove(copy + (choice & 3), copy + (choice >> 2 & 3), (choice >> 4 & 7) * sizeof *copy);
  memmove(copy + 1, copy, 5 * sizeof *copy);
  memset(copy + 9, (int)(choice >> 8), (choice >> 16 & 3) * sizeof *copy);
  memcpy(words, copy, sizeof copy);
  memcpy(bytes + 1, words + 2, 7);
  memcpy(words, bytes + (choice >> 20 & 3), 12);
  memset(bytes + 10, 0, choice >> 24 & 3);
}
