// error: 3:3: the size of this array is not a constant
int variable_length_array(unsigned char n) {
  int cells[n + 1];
  for (int i = 0; i <= n; i++)
    cells[i] = i;
  return cells[n / 2];
}
