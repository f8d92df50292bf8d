// error: 4:33: atomic operations are not supported
static _Atomic int count;

int atomic(void) { return count += 2; }
