// The built-in forms, and constants that LLVM must not fold with the host's maths library.
#include <math.h>

void float_builtins(float x, _Bool flag, _BitInt(11) small, float out[6]) {
  out[0] = __builtin_sqrtf(__builtin_fabsf(x));
  out[1] = __builtin_copysignf(__builtin_floorf(x), flag ? -1.0f : 1.0f);
  out[2] = __builtin_isfinite(x) ? nearbyintf(x) : flag;
  out[3] = __builtin_expf(small / 16.0f);
  out[4] = sinf(0x1.7a8c2cp+0f) + (float)pow(1.1, 77.7);
  out[5] = __builtin_isnan(x) ? 0 : __builtin_fmaxf(x, 0.25f);
}
