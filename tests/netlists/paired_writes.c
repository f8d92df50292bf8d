// Yosys 0.23 would join these writes into one of 72 bits, which it miswires.
// xc7: RAMB18E1=0 RAMB36E1=1
#include <stdint.h>

uint32_t paired_writes(uint16_t pair, uint32_t value) {
  static uint32_t words[1024] = {1, 0xffffffff};
  static unsigned at;
  unsigned even = (at & 511) * 2;
  uint32_t left = words[even], right = words[even | 1];
  words[even] = value;
  words[even | 1] = ~value * 5;
  at = pair & 256 ? pair : pair & 3;
  return left - right;
}
