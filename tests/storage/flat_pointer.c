// A pointer that walks on through the rows is bound to none of them.
int top(const int in[12], unsigned char k) {
  int m[3][4];
#pragma HLS ARRAY_PARTITION variable=m complete dim=1
  int *flat = (int *)m;
  for (int i = 0; i < 12; i++)
    flat[i] = in[i];
  const int *end = &m[k & 1][1 + (k >> 6)];
  return flat[k % 12] + end[-1] + m[2][k & 3];
}
