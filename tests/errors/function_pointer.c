// error: 4:47: no function whose address is taken has the type of this call
static int up(int x) { return x + 1; }

long function_pointer(long x, int k) { return ((long (*)(long, long))(k ? up : 0))(x, x); }
