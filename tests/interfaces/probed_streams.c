// options: --calls 40
#include <weft/stream.h>
typedef WEFT_STREAM(unsigned) Words;

bool probed_streams(Words *first, Words *second, Words *out) {
  unsigned word;
  if (!weft_try_read(first, &word) && !weft_try_read(second, &word))
    return false;
  return weft_try_write(out, word + 1);
}
