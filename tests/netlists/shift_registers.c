// The copies of a value that waits in a pipeline become shift registers. An LFSR must not: it moves
// only on a call, and Yosys 0.23 drops the enable of a shift register.
// xc7 --clock 4: SRL16E>7
#include <stdint.h>

uint16_t shift_registers(const uint16_t from[8], uint16_t to[8]) {
  static uint16_t state[1] = {0xace1};
  for (int index = 0; index < 8; index++) {
    uint16_t value = from[index], power = (uint32_t)value * value;
    power *= (uint32_t)power;
    power *= (uint32_t)power;
    to[index] = power ^ value;
  }
  state[0] = state[0] >> 1 ^ (-(state[0] & 1) & 0xb400);
  return state[0] & 1;
}
