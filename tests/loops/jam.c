// Rows go through the columns in pairs, the last alone, and the best score passes between them.
// cycles: 700
int jam(const signed char weights[21][60], const signed char input[60], short scores[21]) {
  int best = -1000000, winner = 0;
  for (int row = 0; row < 21; row++) {
    int sum = 0;
    for (int column = 0; column < 60; column++)
      sum = (sum >> 1) + weights[row][column] * input[column];
    scores[row] = (short)sum;
    winner = sum > best ? row : winner;
    best = sum > best ? sum : best;
  }
  return winner;
}
