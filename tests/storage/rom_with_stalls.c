// bram: 1
// simulator: icarus
#include <weft/stream.h>
typedef WEFT_STREAM(unsigned char) Bytes;

void top(Bytes *in, Bytes *out) {
  static const unsigned char primes[16] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47};
#pragma HLS BIND_STORAGE variable=primes type=rom_1p impl=bram latency=3
  for (int i = 0; i < 20; i++)
    weft_write(out, primes[weft_read(in) & 15]);
}
