// Blocks of many sizes are allocated, grown and freed in any order, and none overlaps another.
#include <stdlib.h>

unsigned heap_reuse(const unsigned char steps[24]) {
  unsigned *blocks[4] = {0}, lengths[4] = {0}, total = 0;
  for (unsigned step = 0; step < 24; step++) {
    unsigned slot = steps[step] % 4, length = (steps[step] * 7 + step * 5) % 19 + 1;
    for (unsigned i = 0; i < lengths[slot]; i++)
      total = total * 3 + blocks[slot][i];
    if ((steps[step] ^ step) & 4) {
      free(blocks[slot]);
      blocks[slot] = NULL;
      lengths[slot] = 0;
      continue;
    }
    blocks[slot] = realloc(blocks[slot], length * sizeof(unsigned));
    for (unsigned i = lengths[slot]; i < length; i++)
      blocks[slot][i] = step << 8 | i;
    lengths[slot] = length;
  }
  for (unsigned slot = 0; slot < 4; slot++)
    free(blocks[slot]);
  return total;
}
