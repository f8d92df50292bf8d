// status: 0
// options: --top twice --testbench SELF
// prints: twice 21 is 42
// prints: PASS: 2 calls
#include <stdio.h>

int twice(int x) { return 2 * x; }

int main(void) {
  printf("twice 21 is %d\n", twice(21));
  return twice(0);
}
