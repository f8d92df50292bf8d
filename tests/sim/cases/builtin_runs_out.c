// status: 1
// options: --top main --simulator builtin
// prints: FAIL: call 1: ap_error is high
// prints: raise --stack-depth
unsigned depth = 10000;
static unsigned descend(unsigned n) { return n ? (descend(n - 1) ^ n) * 3 : 1; }
int main(void) { return descend(depth--) & 1; }
