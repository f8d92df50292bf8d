// status: 0
// options: --calls 20
// prints: 0 undefined, [1-9]\d* endless
// prints: PASS: 20 calls
unsigned endless_dropped(unsigned char x) {
  unsigned turns = 0;
  for (; x != 0; x += 2)
    turns++;
  return turns;
}
