// Two nests of different shapes share one pass over their input.
// cycles: 540
void fused_nests(const short in[20][24], short down[20][24], short across[20][24]) {
  for (int row = 1; row < 20; row++)
    for (int column = 0; column < 24; column++)
      down[row][column] += in[row][column] - in[row - 1][column];
  for (int row = 0; row < 20; row++)
    for (int column = 1; column < 24; column++)
      across[row][column] += in[row][column] - in[row][column - 1];
}
