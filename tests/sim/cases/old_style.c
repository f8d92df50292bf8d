// status: 0
// prints: PASS: 100 calls
int old_style(a, b) short a; unsigned char b; { return a - b; }
