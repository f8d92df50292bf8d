// Yosys 0.23 miswires the ninth bits of a RAMB36E1 that is written 72 bits at a time.
// xc7: RAMB18E1=2 RAMB36E1=0
#include <stdint.h>

uint64_t wide_ram(uint16_t from, uint16_t to, uint64_t value) {
  static uint64_t words[512] = {0x8000000100000001, 0xffffffffffffffff, [511] = 0xfedcba9876543210};
  uint64_t old = words[from & 0x103];
  words[to & 511] = value;
  return old ^ words[from >> 7];
}
