// error: 4:35: hardware prints nothing, so 'printf' has no result
#include <stdio.h>

int printf_result(int x) { return printf("%d", x); }
