// status: 0
// prints: PASS: 3 calls
void unknown_length(const short from[], short to[], int count) {
  for (int i = 0; i < count; i++)
    to[i] = (short)(from[i] + 1);
}
