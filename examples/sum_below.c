/* The sum of the whole numbers below a. */
int sum_below(int a) {
  int sum = 0;
  for (int i = 0; i < a; i++)
    sum += i;
  return sum;
}
