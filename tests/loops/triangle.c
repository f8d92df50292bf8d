// The inner loop stops short of the word that it sums into, so that word stays in a register.
// cycles: 500
void triangle(const unsigned char weights[24][24], unsigned short x[24]) {
  for (int i = 0; i < 24; i++)
    for (int j = 0; j < i; j++)
      x[i] -= weights[i][j] * x[j];
}
