// A row's bounds are fetched an iteration ahead, so the rows follow one another without a gap.
// loop: 2 loops flattened, interval 1
void sparse_rows(const unsigned char starts[2][17], const short values[256], int sums[16],
                 _Bool half) {
  for (int row = 15; row >= 0; row--) {
    int sum = 0;
    for (int k = starts[half][row]; k < starts[half][row + 1]; k++)
      sum += values[k];
    sums[row] = sum;
  }
}
