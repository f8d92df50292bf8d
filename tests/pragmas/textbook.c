// options: --target textbook
unsigned top(const unsigned a[8]) {
#pragma HLS ALLOCATION operation instances=mul limit=1 // met
  unsigned s = 0;
  for (int i = 0; i < 8; i++) {
#pragma HLS UNROLL // unmet: this target schedules the code as written
    s += a[i] * a[i] + s * s;
  }
  return s;
}
