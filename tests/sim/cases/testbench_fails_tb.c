int testbench_fails(int x);

int main(void) { return testbench_fails(2); }
