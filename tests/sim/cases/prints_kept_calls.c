// status: 0
// options: --calls 4
// prints: (?m)^wrote .*\ncall 1\ncall 2\ncall 3\ncall 4\ndropped random calls: [1-9]
#include <assert.h>
#include <stdio.h>

int prints_kept_calls(unsigned char x) {
  static int calls;
  printf("call %d\n", ++calls);
  fflush(stdout);
  assert(x % 4 == 1);
  return calls;
}
