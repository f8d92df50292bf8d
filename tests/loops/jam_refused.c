// Each row needs a later column of the row before, so rows must not go side by side.
void jam_refused(unsigned grid[12][16]) {
  for (int row = 1; row < 12; row++)
    for (int column = 0; column < 15; column++)
      grid[row][column] += grid[row - 1][column + 1] * 3;
}
