// status: 1
// prints: testbench_fails_tb.c: error: the testbench fails on the C itself, with exit status 3
int testbench_fails(int x) { return x + 1; }
