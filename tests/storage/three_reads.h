// Its last loop reads three words an iteration, so the interval shows how many ports they have.
int top(const int in[LENGTH], unsigned k) {
  int words[LENGTH];
  WISH
  for (int i = 0; i < LENGTH; i++)
    words[i] = in[i];
  int sum = 0;
  for (unsigned i = 0; i < LENGTH; i++) {
#pragma HLS UNROLL off
    sum ^= words[i] ^ words[(i + k) % LENGTH] ^ words[(i ^ k) % LENGTH];
  }
  return sum;
}
