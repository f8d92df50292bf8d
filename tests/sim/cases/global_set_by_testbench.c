// status: 1
// options: --top scale --testbench SELF
// prints: global_set_by_testbench.c:5: warning: the testbench changes `gain` before call 2
// prints: ^(?![\s\S]*changes `(total|last)`)[\s\S]*FAIL: call 2
int gain = 2, total, last;

int scale(int x) { return last = total += gain * x; }

int main(void) {
  scale(1);
  gain = 3;
  last = 0;
  scale(1);
}
