// The indices are not affine, but follow from the counters: no two iterations meet within a stage.
// cycles: 400
void butterflies(unsigned short a[64]) {
  for (int stage = 0; stage < 6; stage++)
    for (int k = 0; k < 32; k++) {
      int low = k & ((1 << stage) - 1), top = (k - low) * 2 + low, bottom = top + (1 << stage);
      unsigned short turned = (unsigned short)((unsigned)a[bottom] * a[bottom]), kept = a[top];
      a[top] = kept + turned;
      a[bottom] = kept - turned;
    }
}
