// The window moves down in strides of two, has a gap, and the loop carries a sum and may end early.
// loop: interval 1
unsigned window_backward(const unsigned char x[200], unsigned limit) {
  unsigned sum = 0;
  for (int i = 180; i >= 0 && sum != limit; i -= 2)
    sum += (x[i] ^ x[i + 2]) + (x[i + 6] & x[i + 8]) + (x[i + 1] | x[i + 3]);
  return sum;
}
