// error: this value is wider than the limit of 1024 bits
int too_wide(unsigned x, unsigned n) { return (int)(((unsigned _BitInt(2000))x << n) % 1000003); }
