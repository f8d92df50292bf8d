// status: 1
// prints: FAIL: call 1: ap_return is -1 \(0xffffffff\), expected 2 \(0x2\)
int differs(void) {
#ifdef __SYNTHESIS__
  return -1;
#else
  return 2;
#endif
}
