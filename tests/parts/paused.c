// ap_ce stops every part, and a floating-point unit, while the output is not acknowledged.
// parts: unit slot
void paused(const float a[4], volatile float *out) {
#pragma HLS INTERFACE ap_hs port=out
  for (int i = 0; i < 4; i++)
    *out = a[i] * a[i];
}
