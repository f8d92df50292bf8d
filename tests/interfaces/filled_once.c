// The testbench fills a stream once for all calls, and drains the other at the end.
// options: --top filled_once --testbench SELF
// prints: PASS: 10 calls
#include <weft/stream.h>
typedef WEFT_STREAM(int) Numbers;

void filled_once(Numbers *in, Numbers *out) {
  int first = weft_read(in);
  weft_write(out, first * weft_read(in));
}

int main(void) {
  Numbers in = {0}, out = {0};
  for (int i = 0; i < 23; i++)
    weft_write(&in, i);
  for (int i = 0; i < 10; i++)
    filled_once(&in, &out);
  for (int i = 0; i < 20; i += 2)
    if (weft_read(&out) != i * (i + 1))
      return 1;
  return weft_read(&in) != 20 || !weft_empty(&out);
}
