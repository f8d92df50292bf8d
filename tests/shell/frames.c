// An output array in order gets TLAST. Scalars move one word a call.
void frames(unsigned char count, const int in[64], int out[64], int *kept) {
#pragma HLS INTERFACE axis port=count
#pragma HLS INTERFACE axis port=in
#pragma HLS INTERFACE axis port=out
#pragma HLS INTERFACE axis port=kept
  int length = 0;
  for (int i = 0; i < count; i++) {
    int word = in[i];
    if (word & 3)
      out[length++] = word;
  }
  *kept = length;
}
