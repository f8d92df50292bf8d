// An array of structs has one struct in each word.
typedef struct {
  unsigned key;
  unsigned char counts[4];
  short low, high;
} Entry;

int struct_arguments(Entry entries[4], const Entry *pattern, unsigned char which) {
  for (int i = 0; i < 4; i++)
    entries[i].key ^= pattern->key;
  entries[which & 3].counts[which >> 2 & 3]++;
  entries[which >> 6] = *pattern;
  return entries[1].low - entries[2].high;
}
