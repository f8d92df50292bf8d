// status: 0
// options: --top main
// prints: warning: the C reads past a static array
// prints: PASS: 1 call agrees
const int table[4] = {1, 2, 3, 4};
int copy[8];
int main(void) {
  for (int i = 0; i < 8; i++)
    copy[i] = table[i];
  return copy[3];
}
