// error: computed goto is not supported
int computed_goto(int x) {
  static void *const labels[] = {&&one, &&two, &&three};
  goto *labels[x];
one:
  x += 5;
two:
  x *= 3;
three:
  return x;
}
