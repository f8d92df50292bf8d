// Only the call knows the counts, and the last stage leaves words unread.
// summary: task     join:
// options: --calls 20
#include <weft/stream.h>

typedef WEFT_STREAM(unsigned) Words;

static void fork_words(Words *left, Words *right, unsigned seed, unsigned count) {
  for (unsigned i = 0; i < count; i++, seed = seed * 5 + 1) {
    weft_write(left, seed);
    weft_write(right, i);
  }
}

static void square(Words *in, Words *out, unsigned count) {
  for (unsigned i = 0; i < count; i++) {
    unsigned word = weft_read(in);
    weft_write(out, word * word / (word | 1));
  }
}

static unsigned join(Words *left, Words *right, unsigned count) {
  unsigned sum = 0;
  for (unsigned i = 0; i < count; i++)
    sum = sum * 3 + (weft_read(left) ^ weft_read(right));
  return sum;
}

unsigned top(unsigned seed, unsigned char count) {
  Words slow = {0}, squared = {0}, direct = {0};
  fork_words(&slow, &direct, seed, count);
  square(&slow, &squared, count);
  return join(&squared, &direct, count / 3);
}
