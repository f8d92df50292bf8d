// error: there is no function to build
static int hidden(int x) { return x; }
