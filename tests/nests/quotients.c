// hardware: loops
// Each dependence is carried by both loops, and the indices have quotients and remainders.
void quotients(unsigned a[8], const unsigned b[8]) {
  for (int i = 0; i < 5; i++)
    for (int j = 0; j < 4; j++)
      a[j + 1] += a[i ^ 1] * b[(i + j) % 3];
}
