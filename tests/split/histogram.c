// A buffer between the tasks, a value through a queue, and state from call to call.
// summary: buffer   counts: 32 x 32 bits
// options: --calls 6
unsigned top(const unsigned char a[100], const unsigned char b[100], unsigned out[100]) {
#pragma HLS DATAFLOW // met: 2 tasks; two loops are one, since both write 'counts'
  static unsigned total;
  unsigned counts[32];
#pragma HLS STREAM variable=counts // unmet: cannot show that its words are read in the order
  for (int i = 0; i < 32; i++)
    counts[i] = total & 1;
  for (int i = 0; i < 100; i++) {
    counts[a[i] % 32]++;
    total += a[i];
  }
  for (int i = 0; i < 100; i++)
    total += out[i] = counts[b[i] % 32] + total;
  return total;
}
