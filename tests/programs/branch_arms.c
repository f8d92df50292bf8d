// Arms that exclude one another, with work of the same kinds, and code after they join.
void branch_arms(unsigned a, unsigned b, unsigned c, unsigned out[4]) {
  unsigned x;
  if (a < b) {
    x = (a + c) ^ b;
    out[0] = x;
  } else if (a < c) {
    x = (b - c) & a;
    out[1] = x + a;
  } else {
    x = (a - b) | c;
    out[2] = x - b;
    out[0] = c;
  }
  out[3] = x + c;
}
