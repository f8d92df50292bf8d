/* Enciphers 32 blocks in place with the 32 rounds of the Tiny Encryption Algorithm. */
#include <stdint.h>

void tea(uint32_t text[64], const uint32_t key[4]) {
  for (int block = 0; block < 64; block += 2) {
    uint32_t left = text[block], right = text[block + 1], sum = 0;
    for (int round = 0; round < 32; round++) {
      sum += 0x9e3779b9;
      left += ((right << 4) + key[0]) ^ (right + sum) ^ ((right >> 5) + key[1]);
      right += ((left << 4) + key[2]) ^ (left + sum) ^ ((left >> 5) + key[3]);
    }
    text[block] = left;
    text[block + 1] = right;
  }
}
