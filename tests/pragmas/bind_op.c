// summary: 2 DSP blocks
void top(short a, short b, short c, float f, int out[4], float *g) {
  int soft, slow, hard, sum;
#pragma HLS BIND_OP variable=soft op=mul impl=fabric // met: in LUTs
#pragma HLS BIND_OP variable=slow op=mul impl=dsp latency=3 // met: in DSP blocks, with a latency of 3
#pragma HLS BIND_OP variable=hard op=mul impl=dsp // met: in DSP blocks
#pragma HLS BIND_OP variable=sum op=add latency=2 // met: with a latency of 2
#pragma HLS BIND_OP variable=sum op=mul // unmet: no 'mul' is left
#pragma HLS BIND_OP variable=g op=fmul impl=maxdsp // unmet: its own way
  soft = a * b;
  slow = b * c;
  hard = a * 1025;
  sum = a + c;
  out[0] = soft, out[1] = slow, out[2] = hard, out[3] = sum;
  *g = f * 3;
}
