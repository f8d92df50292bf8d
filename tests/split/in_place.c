void top(unsigned a[64]) {
#pragma HLS DATAFLOW // unmet: they share the argument 'a'
  unsigned copy[64];
#pragma HLS STREAM variable=copy // unmet: does not pass from one task to another
  for (int i = 0; i < 64; i++)
    copy[i] = a[i] + 1;
  for (int i = 0; i < 64; i++)
    a[63 - i] = copy[i];
}
