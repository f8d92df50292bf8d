// A shared function with more callers than one copy of it takes.
typedef struct {
  unsigned word[6];
} Block;

__attribute__((noinline)) static unsigned stir(Block block, unsigned x) {
  block.word[1] += x;
  return block.word[x & 1] * 3 + (x >> 3);
}

#define FOUR(step) step step step step
unsigned top(unsigned x, unsigned y) {
  Block block = {{x, y}};
  unsigned early = x ^ y;
  FOUR(FOUR(FOUR(x = stir(block, x); y += stir(block, y); x ^= stir(block, y);)))
  return x + y + early + block.word[1];
}
