// status: 0
// options: --top check --testbench SELF
// prints: PASS: 3 calls
#include <stdlib.h>

long check(int x, int seen[1]) {
  seen[0] = 1;
  if (x < 0)
    exit(x);
  seen[0] = 2;
  return 7;
}

int main(void) {
  int seen;
  return check(1, &seen) != 7 || check(-3, &seen) != -3 || seen != 1 || check(1, &seen) != 7;
}
