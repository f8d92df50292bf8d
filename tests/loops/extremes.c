// The greatest and the least of pairs are found before they meet the running ones.
// options: --optimize speed
// cycles: 110
int extremes(const int a[200], unsigned *least) {
  int most = a[0];
  unsigned fewest = ~0U;
  for (int i = 0; i < 200; i++) {
    most = a[i] > most ? a[i] : most;
    fewest = (unsigned)a[i] < fewest ? (unsigned)a[i] : fewest;
  }
  *least = fewest;
  return most;
}
