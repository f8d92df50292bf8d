// Random calls get more words once it is plain that they need them.
// options: --calls 3 --stalls 0
#include <weft/stream.h>
typedef WEFT_STREAM(unsigned char) Bytes;

unsigned long_frame(Bytes *in) {
  unsigned sum = 0;
  for (int i = 0; i < 1500; i++)
    sum += weft_read(in);
  return sum;
}
