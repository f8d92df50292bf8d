// status: 1
// prints: in call 2 of `overlap`, `from` and `to` overlap
void overlap(const int from[4], int to[4]) {
  for (int i = 0; i < 4; i++)
    to[i] = from[i];
}
