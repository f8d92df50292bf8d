// status: 1
// options: --simulator builtin
// prints: FAIL: call 3: count is 0x0, not 0x3
// prints: count is last written at .*differs_later.c:\d+,
#ifdef __SYNTHESIS__
#define PERIOD 3
#else
#define PERIOD 4
#endif
void differs_later(unsigned *count) {
  static unsigned calls;
  *count = calls = (calls + 1) % PERIOD;
}
