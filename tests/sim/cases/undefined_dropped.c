// status: 0
// prints: dropped random calls: [1-9]\d* undefined, 0 endless
// prints: PASS: 100 calls
// The count is raised before the sum can overflow, so a dropped call has to be rolled back.
int undefined_dropped(int a, int b, const unsigned char table[5]) {
  static unsigned char count;
  count++;
  return a * b + table[a & 7] + count;
}
