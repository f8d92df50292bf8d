// status: 1
// options: --calls 5
// prints: never_defined.c:6: error: only 0 of \d+ random calls
// prints: reads element 1\d\d of `table`, which has 4
// prints: --testbench
int never_defined(const int table[4], unsigned key) { return table[key == 123456789 ? 0 : 100 + key % 8]; }
