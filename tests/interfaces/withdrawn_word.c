// options: --top withdrawn_word --testbench SELF
// status: 1
// prints: call 1 leaves a word in 'in' that is gone in call 2
#include <weft/stream.h>
typedef WEFT_STREAM(int) Numbers;

bool withdrawn_word(Numbers *in) { return weft_empty(in); }

int main(void) {
  Numbers full = {0}, empty = {0};
  weft_write(&full, 1);
  return withdrawn_word(&full) || !withdrawn_word(&empty);
}
