// status: 1
// options: --reassociate
// prints: may differ by a relative 0.0001 if float, and 1e-10 if double
// prints: call 1: ap_return is 1.0000152587890625 \(0x\w+\), expected 1 \(
double float_tolerance(float *near) {
#ifdef __SYNTHESIS__
  return *near = 0x1.0001p0f;
#else
  return *near = 1;
#endif
}
