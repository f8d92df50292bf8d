// Local and static arrays of structs, with bit-fields and members of several sizes.
typedef struct {
  unsigned char kind;
  short offset;
  unsigned count : 11, is_seen : 1;
  unsigned long long total;
} Record;

static Record records[3] = {{1, -2, 3, 0, 4}, {5, 6, 2047, 1, ~0ULL}};

unsigned long long structs(unsigned char which, short offset) {
  Record *record = &records[which % 3], before = *record;
  record->count++;
  record->is_seen ^= 1;
  record->total += before.offset + before.count;
  record->offset = offset;
  Record swapped[2];
  swapped[which >> 7] = before;
  swapped[!(which >> 7)] = records[0];
  return swapped[0].total ^ swapped[1].kind ^ swapped[1].count << 8 ^ swapped[0].is_seen;
}
