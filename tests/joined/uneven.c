// A short stage with many products, beside a long one with few.
void uneven(const unsigned short a[16], unsigned b[16], const unsigned short c[512],
            unsigned d[512], unsigned short k) {
#pragma HLS DATAFLOW
  for (int i = 0; i < 16; i++) {
    unsigned short x = a[i], square = (unsigned)x * x, cube = (unsigned)square * x;
    b[i] = (unsigned)cube * k + (unsigned)square * (unsigned short)(cube + k);
  }
  for (int i = 0; i < 512; i++)
    d[i] = (unsigned)c[i] * k;
}
