// summary: the ports of a
#include <weft/stream.h>

typedef WEFT_STREAM(unsigned) Words;

void slow_rams(unsigned a[16], const unsigned char b[16], Words *out) {
#pragma HLS INTERFACE ap_memory port = a storage_type = ram_1p latency = 2
#pragma HLS INTERFACE ap_memory port = b latency = 3
  for (int i = 0; i < 16; i++)
    weft_write(out, a[i] += b[b[i] % 16]);
}
