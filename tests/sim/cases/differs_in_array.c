// status: 1
// prints: first wrong stage: the front end \(call 1: sums\[5\] is
// prints: sums\[5\] is last written at .*differs_in_array.c:12,
// prints: differs_in_array.c:10: total \+= words\[i\] & 255;\n(    .*\n)*    .* = load @words
// prints: may depend on undefined behaviour
void differs_in_array(const int words[16], int sums[16]) {
  int total = 0;
  sums[5] = 0;
  for (int i = 0; i < 16; i++) {
    total += words[i] & 255;
#ifdef __SYNTHESIS__
    sums[i] = total ^ (i == 5);
#else
    sums[i] = total;
#endif
  }
}
