// status: 0
// prints: warning: the testbench passes overlapping read-only arrays
// prints: PASS
int overlap_read_only(const int a[2], const int b[2]) { return a[0] + b[1]; }
