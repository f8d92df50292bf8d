// error: 4:45: this call of 'is_even' is recursive
static int is_even(unsigned n);

static int is_odd(unsigned n) { return n && is_even(n - 1); }
static int is_even(unsigned n) { return !n || is_odd(n - 1); }

int recursion(unsigned n) { return is_even(n); }
