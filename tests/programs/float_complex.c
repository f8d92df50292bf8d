// The choice of parts brings in the infinities and NaNs that a product must recover from.
#include <complex.h>
#include <math.h>

void float_complex(float x, unsigned short choice, float out[2]) {
  const float parts[8] = {x, 0, INFINITY, -INFINITY, NAN, 3e38f, -2, 0.5f};
  float complex a = __builtin_complex(parts[choice & 7], parts[choice >> 3 & 7]);
  float complex b = __builtin_complex(parts[choice >> 6 & 7], parts[choice >> 9 & 7]);
  float complex result = a * b + a;
  out[0] = __real__ result;
  out[1] = __imag__ result;
}
