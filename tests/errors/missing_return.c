// error: 5:1: 'sign' can end without returning a value
static int sign(int x) {
  if (x > 0)
    return 1;
}

int missing_return(int x) { return sign(x) + 2; }
