// The inner loop has two bounds, and does reach the word that it sums into in the first rows.
void triangle_cut_short(unsigned short x[40]) {
  for (int i = 9; i < 40; i++)
    for (int j = 0; (j < i) & (j < 7); j++)
      x[i - 9] += 3 * x[j];
}
