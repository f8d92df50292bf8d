// Counting, reversing and rotating bits.
#include <stdint.h>

void bit_intrinsics(uint32_t a, uint32_t b, uint8_t amount, uint32_t results[12]) {
  uint32_t sparse = a >> (amount & 31) << (b & 31);
  unsigned shift = amount & 31;
  results[0] = __builtin_popcount(a);
  results[1] = sparse ? __builtin_clz(sparse) : 32;
  results[2] = sparse ? __builtin_ctz(sparse) : 32;
  results[3] = __builtin_clzll((uint64_t)sparse << 7 | 1);
  results[4] = a >> 24 | (a >> 8 & 0xff00) | (a << 8 & 0xff0000) | a << 24;
  results[5] = a << shift | a >> (-shift & 31);
  results[6] = a >> shift | a << (-shift & 31);
  results[7] = shift ? a << shift | b >> (32 - shift) : a;
  results[8] = shift ? a << (32 - shift) | b >> shift : b;
  results[9] = a << 5 | b >> 27;
  results[10] = (sparse & (sparse - 1)) == 0;
  uint8_t byte = (uint8_t)b;
  byte = (uint8_t)(byte >> 4 | byte << 4);
  byte = (uint8_t)((byte & 0xcc) >> 2 | (byte & 0x33) << 2);
  results[11] = (uint8_t)((byte & 0xaa) >> 1 | (byte & 0x55) << 1);
}
