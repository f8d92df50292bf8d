// status: 1
// options: --max-cycles 5 --calls 1
// prints: FAIL: call 1: no ap_done in 5 cycles
// prints: --max-cycles
void too_slow(unsigned a[64]) {
  for (int i = 0; i < 64; i++)
    a[i]++;
}
