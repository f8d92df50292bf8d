// options: --plan-seed 5197
// The inner loop carries `sum` in a register that one of its exits gives an older value.
long top(int *out) {
  int sum = 0;
  int marks[10] = {0};
  for (int i = 0; i < 9; i += 2) {
    for (long j = i; j < 9; j++) {
      *out = (unsigned char)(1 + (1 - (unsigned)sum));
      if (i <= 6)
        goto mark;
      sum = (unsigned)sum - i;
    }
    if (sum >= marks[i])
      break;
  mark:
    marks[i] = 1;
  }
  return (long)marks[1] ^ 1 ^ sum;
}
