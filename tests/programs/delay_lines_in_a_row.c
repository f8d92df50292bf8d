// options: --top top --optimize area
// The range of `in` reaches `held` only after passing through each array and a back edge.
void top(const int in[256], int out[256], unsigned char at) {
  static int first[256], second[256], third[256], fourth[256];
  int held = 0;
  for (int i = 0; i < 256; i++) {
    out[i] = held;
    held = fourth[i ^ at];
    fourth[i] = third[i ^ at];
    third[i] = second[i ^ at];
    second[i] = first[i ^ at];
    first[i] = in[i];
  }
}
