// A producer, its consumer and a loop that has nothing to do with them run at the same time.
// cycles: 230
unsigned fusion(const unsigned char in[200], unsigned char out[198], unsigned other[150]) {
  unsigned char middle[200];
  unsigned hash = 1;
  for (int i = 0; i < 200; i++)
    middle[i] = in[i] * 3;
  for (int i = 0; i < 198; i++)
    out[i] = middle[i] ^ middle[i + 2];
  for (int i = 0; i < 150; i++)
    other[i] += hash = (hash << 3 ^ hash >> 1) + other[i];
  return hash;
}
