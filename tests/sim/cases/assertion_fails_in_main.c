// status: 1
// prints: (?m)^wrote .*\nstarting\n(?!starting)
// prints: assertion_fails_in_main.c:10: error: in call 1 of `main`, the assertion `count` fails
#include <assert.h>
#include <stdio.h>

int main(void) {
  static int count;
  puts("starting");
  assert(count);
}
