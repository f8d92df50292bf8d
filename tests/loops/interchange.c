// A slow recurrence along each row stops mattering once the rows take turns.
// cycles: 500
void interchange(const unsigned a[24][40], unsigned hashes[24]) {
  for (int row = 0; row < 24; row++) {
    unsigned hash = hashes[row];
    for (int column = 0; column < 40; column++) {
      hash = (hash ^ a[row][column]) * hash;
      hash = (hash ^ hash >> 13) * hash + 1;
    }
    hashes[row] = hash;
  }
}
