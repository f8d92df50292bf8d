// error: more than the limit of 500000 operations
// A function with a variable number of arguments cannot be shared by its callers.
#define CALL_EIGHT_TIMES(name, f)                                                                  \
  static unsigned name(unsigned x, ...) { return f(f(f(f(f(f(f(f(x)))))))); }

static unsigned level0(unsigned x) { return x * x + 1; }
CALL_EIGHT_TIMES(level1, level0)
CALL_EIGHT_TIMES(level2, level1)
CALL_EIGHT_TIMES(level3, level2)
CALL_EIGHT_TIMES(level4, level3)
CALL_EIGHT_TIMES(level5, level4)
CALL_EIGHT_TIMES(level6, level5)
CALL_EIGHT_TIMES(level7, level6)

unsigned too_many_operations(unsigned x) { return level7(x); }
