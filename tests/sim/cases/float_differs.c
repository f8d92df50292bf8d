// status: 1
// prints: call 1: out\[1\]\.y is -1\.5 \(0xbfc00000\), expected 1\.40129846e-45 \(0x1\)
// NaNs agree whatever their payloads.
struct point {
  unsigned long tag;
  double x;
  float y;
};

void float_differs(struct point out[2]) {
#ifdef __SYNTHESIS__
  out[1] = (struct point){1, __builtin_nan("1"), -1.5f};
#else
  out[1] = (struct point){1, -__builtin_nan("2"), 0x1p-149f};
#endif
}
