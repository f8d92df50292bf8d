// Accesses that are narrower or wider than the words of their array, and not aligned to them.
#include <stdint.h>
#include <string.h>

uint64_t mixed_sizes(uint32_t words[6], uint8_t bytes[12], unsigned choice) {
  uint8_t *view = (uint8_t *)words;
  view[choice % 24] ^= bytes[0];
  view[5] = view[choice >> 5 & 15];
  uint64_t wide;
  uint32_t word;
  memcpy(&wide, words + (choice >> 9 & 3), sizeof wide);
  memcpy(&word, view + (choice >> 11 & 15), sizeof word);
  memcpy(bytes + (choice >> 15 & 7), &word, sizeof word);
  memcpy(view + 14, &word, sizeof word);
  union {
    uint16_t halves[4];
    uint8_t quarters[8];
  } both = {{1, 2, 3, 4}};
  both.quarters[choice >> 18 & 7] = (uint8_t)word;
  return wide + both.halves[choice >> 21 & 3];
}
