#pragma HLS INLINE // unmet: outside any function
#define NEST for (int i = 0; i < 2; i++) for (int j = 0; j < 2; j++)

static int next(int x) {
#pragma HLS INTERFACE ap_vld port=x // unmet: only the top function
  return x + 1;
}

int top(short a[8], int n) {
#pragma HLS INTERFACE bram port=a register // unmet: 'register' has no effect in weft; bram is taken as ap_memory
#pragma HLS UNROLL // unmet: outside any loop
#pragma HLS PIPLINE // unmet: 'PIPLINE' is no HLS pragma
#pragma HLS // unmet: is no HLS pragma
#pragma HLS ARRAY_RESHAPE variable=a // unmet: does not support ARRAY_RESHAPE
#pragma HLS STREAM variable=s // unmet: no variable 's' is declared here
#pragma HLS STREAM variable=a type=lifo // unmet: 'lifo' is no value of type
#pragma HLS STREAM depth=2 // unmet: needs variable=
  int s = 0;
  for (int i = 0; i < 8; i++) {
#pragma HLS UNROLL factr=2 // unmet: 'factr' is no option of UNROLL
#pragma HLS UNROLL factor // unmet: has no value
#pragma HLS UNROLL factor=n // unmet: not an integer constant
#pragma HLS UNROLL factor=1.5 // unmet: not an integer constant
#pragma HLS UNROLL factor=2 + // unmet: not an integer constant
#pragma HLS UNROLL factor=(2 // unmet: do not match
#pragma HLS UNROLL factor=2 factor=4 // unmet: given twice
#pragma HLS PIPELINE II=0 // unmet: must be from 1 to
#pragma HLS UNROLL factor=4 // unmet: the one on line 29 replaces it
#pragma HLS UNROLL factor=2 // met
    s += a[i];
  }
  NEST {
#pragma HLS UNROLL // unmet: cannot tell apart
    s += next(i + j);
  }
  return s;
}
