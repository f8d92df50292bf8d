// cycles: 9000
// The refill is rare, so the loop around it must not be slowed for its sake.
static unsigned char buffer[1024];

unsigned refilled_buffer(const unsigned char source[1024], unsigned char wanted) {
  unsigned sum = 0, next = 1024;
  for (unsigned left = 200u + wanted; left; left -= 1 + (sum == 77)) {
    if (next == 1024) {
      for (int i = 0; i < 1024; i++)
        buffer[i] = source[i];
      next = 0;
    }
    sum = sum * 3 + buffer[next++];
    if (left == 1)
      break;
  }
  return sum;
}
