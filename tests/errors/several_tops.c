// error: give --top one of: first, second
int shared(int x) { return x + 1; }
int first(int x) { return shared(x); }
int second(int x) { return -shared(x); }
int main(void) { return 0; }
