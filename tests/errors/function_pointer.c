// error: 5:38: function pointers are not supported yet
static int up(int x) { return x + 1; }
static int down(int x) { return x - 1; }

int function_pointer(int x) { return (x & 1 ? up : down)(x); }
