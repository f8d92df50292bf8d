// An argument is both fed and drained, and a scalar goes to every cell.
// arrays: 2x2
void in_place(const signed char a[5][4], const signed char b[4][3], short c[5][3], short scale) {
  for (int i = 0; i < 5; i++)
    for (int j = 0; j < 3; j++) {
      c[i][j] *= scale;
      for (int k = 0; k < 4; k++)
        c[i][j] += a[i][k] * b[k][j];
    }
}
