// Local arrays with initialisers: constant ones, sparse ones and ones that then change.
unsigned initialised_locals(unsigned char index, unsigned char other) {
  int squares[8] = {0, 1, 4, 9, 16, 25, 36, 49};
  short sparse[40] = {[3] = -7, [21] = 300};
  char text[] = "weft";
  unsigned sum = 0;
  for (int round = 0; round < 2; round++) {
    unsigned counts[6] = {0};
    unsigned char changing[5] = {5, 4, 3, 2, 1};
    counts[(index + round) % 6] += 2;
    changing[other % 5] = index;
    sum += counts[other % 6] + changing[index % 5];
  }
  return sum + squares[index & 7] + sparse[other % 40] + text[index % 5];
}
