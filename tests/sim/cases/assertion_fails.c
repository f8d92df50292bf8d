// status: 1
// options: --top half --testbench SELF
// prints: (?m)^wrote .*\nhalving 4\nhalving 5\n(?!halving)
// prints: assertion_fails.c:10: error: in call 2 of `half`, the assertion `x % 2 == 0` fails
#include <assert.h>
#include <stdio.h>

int half(int x) {
  printf("halving %d\n", x);
  assert(x % 2 == 0);
  return x / 2;
}

int main(void) { return half(4) - half(5); }
