// status: 0
// options: --top main
// prints: PASS: 1 call agrees
int values[4] = {3, 1, 4, 1};

int main(void) {
  int sum = 0;
  for (int i = 0; i < 4; i++)
    sum += values[i]++;
  return sum;
}
