// error: 12:30: functions with a variable number of arguments are not supported
#include <stdarg.h>

static int first(int count, ...) {
  va_list rest;
  va_start(rest, count);
  int value = va_arg(rest, int);
  va_end(rest);
  return value;
}

int variadic(int x) { return first(1, x); }
