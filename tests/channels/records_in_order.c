// A header, members read and written one by one, and an output that the data pace.
typedef struct {
  short re, im;
} Complex;

int records_in_order(const Complex in[21], Complex out[20]) {
#pragma HLS INTERFACE ap_fifo port = in
#pragma HLS INTERFACE ap_fifo port = out
  int count = 0, limit = in[0].re;
  for (int i = 1; i < 21; i++)
    if (in[i].re > limit) {
      out[count].re = in[i].im;
      out[count].im = in[i].re;
      count++;
    }
  return count;
}
