// status: 0
// options: --simulator builtin
// prints: PASS: 100 calls agree
// The padding of a struct, and which NaN a float is, do not count.
#ifdef __SYNTHESIS__
#define SOME_NAN 0x7fc00001
#else
#define SOME_NAN 0xffc00002
#endif
struct pair {
  char tag;
  float value;
};
void builtin_members(struct pair *pair, char tag) {
  unsigned words[2] = {(SOME_NAN << 8) | (unsigned char)tag, SOME_NAN};
  __builtin_memcpy(pair, words, sizeof words);
}
