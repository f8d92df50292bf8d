// status: 0
// prints: PASS: 1 call
int included(int x) { return x + 1; }
