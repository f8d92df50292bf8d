// status: 0
// prints: PASS: 100 calls
// The function's name is a parameter, a member and text; others are the testbench's own names.
struct {
  int check;
} unused;
const char *const text = "check() {";
unsigned check(unsigned, unsigned, unsigned, unsigned *, unsigned) __attribute__((noinline));
unsigned check(register unsigned check, unsigned call, unsigned input, unsigned *vectors, unsigned) {
  *vectors = call ^ input;
  return check + 1;
}
