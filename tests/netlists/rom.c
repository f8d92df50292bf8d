// A large table is a block RAM with contents, and a small one is logic.
// xc7: RAMB18E1=1 FD.*<16
// ecp5: DP16KD=1 TRELLIS_FF<16
// ice40: SB_RAM40_4K=4 SB_DFF.*<16
#include <stdint.h>

#define ONE(n) (uint16_t)((n) * (n) * 2654435761u >> 13)
#define FOUR(n) ONE(n), ONE(n + 1), ONE(n + 2), ONE(n + 3)
#define SIXTEEN(n) FOUR(n), FOUR(n + 4), FOUR(n + 8), FOUR(n + 12)
#define ROW(n) SIXTEEN(n), SIXTEEN(n + 16), SIXTEEN(n + 32), SIXTEEN(n + 48)
#define PAGE(n) ROW(n), ROW(n + 64), ROW(n + 128), ROW(n + 192)

static const uint16_t large[1024] = {PAGE(0), PAGE(256), PAGE(512), PAGE(768)};
static const uint16_t small[16] = {SIXTEEN(77)};

uint16_t rom(uint16_t index) { return large[index & 1023] ^ small[index >> 12]; }
