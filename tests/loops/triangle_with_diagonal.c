// Here the inner loop does reach the word that it sums into.
void triangle_with_diagonal(unsigned short x[12]) {
  for (int i = 0; i < 12; i++)
    for (int j = 0; j <= i; j++)
      x[i] += 3 * x[j];
}
