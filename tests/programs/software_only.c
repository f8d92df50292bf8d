// Printing, assertions and hints cost nothing, and dead code may hold anything.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

enum { IS_TRACING = 0 };

unsigned software_only(const unsigned char bytes[4]) {
  volatile unsigned sum = 0;
  for (int i = 0; i < 4; i++) {
    sum += bytes[i];
    if (__builtin_expect(sum > 2000, 0))
      printf("%f\n", sum / 2.0);
    if (IS_TRACING)
      free(malloc(sum));
  }
  assert(sum < 1024);
  return sum;
}
