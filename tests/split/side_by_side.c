// Two loops that only read one array have a port each.
// cycles: 210
void top(const unsigned a[200], unsigned *product, unsigned *mixed) {
#pragma HLS DATAFLOW // met: 2 tasks
  unsigned p = 1, m = *mixed;
  for (int i = 0; i < 200; i++)
    p = (p ^ a[i]) + (p << 3);
  for (int i = 199; i >= 0; i--)
    m = (m >> 1) + (m ^ a[i]);
  *product = p;
  *mixed = m;
}
