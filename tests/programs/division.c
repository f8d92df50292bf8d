// Quotients and remainders of both signs, by variables and by constants.
void division(short a, short b, unsigned c, unsigned char d, int results[6]) {
  int divisor = b ? b : 3;
  results[0] = a / divisor;
  results[1] = a % divisor;
  results[2] = (int)(c / (d + 1U));
  results[3] = (int)(c % 10);
  results[4] = a / 8;
  results[5] = (int)c / -7;
}
