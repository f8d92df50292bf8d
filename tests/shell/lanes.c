#include <stdint.h>

// Elements of four sizes on one bus: in order, backwards, and read again after they are written.
void lanes(const uint8_t *keys, uint32_t *counts, uint16_t *halves, uint64_t *wide, uint8_t *reversed,
           int count) {
#pragma HLS INTERFACE m_axi port=keys offset=direct max_read_burst_length=4
#pragma HLS INTERFACE m_axi port=counts offset=direct max_read_burst_length=1 max_write_burst_length=1
#pragma HLS INTERFACE m_axi port=halves offset=direct
#pragma HLS INTERFACE m_axi port=wide offset=direct
#pragma HLS INTERFACE m_axi port=reversed offset=direct
  for (int i = 0; i < count; i++) {
    uint8_t key = keys[i];
    halves[i] = (uint16_t)(halves[i] + key);
    wide[2 * i] = key * 0x0101010101010101U;
    reversed[-i] = key;
  }
  for (int i = 0; i < count / 8; i++)
    counts[keys[i] % 4]++;
}
