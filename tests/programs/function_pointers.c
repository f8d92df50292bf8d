// Functions chosen from a table, by a condition, through a struct and through a static variable.
#include <stdlib.h>

typedef unsigned Operator(unsigned, unsigned);

typedef struct {
  unsigned words[5];
} Big;

static unsigned add(unsigned a, unsigned b) { return a + b; }
static unsigned subtract(unsigned a, unsigned b) { return a - b; }
static unsigned mix(unsigned a, unsigned b) { return a ^ b >> 3; }
static unsigned first(Big big) { return big.words[0]++; }
static unsigned last(Big big) { return big.words[4]++; }
static int negate(int x) { return -x; }

static Operator *const table[] = {add, subtract, mix, add};
static Operator *remembered = mix;

static unsigned fold(Operator *operate, const unsigned *words, int count) {
  unsigned result = 1;
  for (int i = 0; i < count; i++)
    result = operate(result, words[i]);
  return result;
}

unsigned function_pointers(const unsigned words[8], unsigned choice) {
  struct {
    unsigned (*pick)(Big);
    int (*sign)(int);
  } methods = {choice & 4 ? first : last, choice & 8 ? abs : negate};
  Big big = {{words[0], 1, 2, 3, words[1]}};
  unsigned result = fold(table[choice % 4], words, 8) + fold(subtract, words, 3);
  result = remembered(result, methods.pick(big)) + big.words[0] + big.words[4];
  remembered = table[words[2] % 4];
  return result + (unsigned)methods.sign((short)choice) + (remembered == add);
}
