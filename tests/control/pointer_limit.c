// cycles: 400
// Pointers that are compared with their limits still move whole words.
int pointer_limit(int words[4][64], unsigned char row) {
  int *first = words[row & 3], sum = 0;
  for (int *word = first + 1; word < first + 64; word++)
    *word = (*word >> 2) + 128;
  for (int *word = first + 63; word > first; word -= 3)
    sum ^= *word;
  return sum;
}
