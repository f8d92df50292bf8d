// status: 1
// options: --top same --testbench SELF
// prints: endless_testbench.c:\d+: error: outside `same`, the testbench has not ended after
int same(int x) { return x; }

#ifndef __SYNTHESIS__
int main(void) {
  same(1);
  for (;;)
    continue;
}
#endif
