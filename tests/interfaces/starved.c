// options: --top starved --testbench SELF
// status: 1
// prints: starved.c:8: error: in call 2 of `starved`, the C reads `in` while it is empty
#include <weft/stream.h>
typedef WEFT_STREAM(int) Numbers;

int starved(Numbers *in) {
  int word = weft_read(in);
  return word;
}

int main(void) {
  Numbers in = {0};
  weft_write(&in, 0);
  return starved(&in) + starved(&in);
}
