// A pointer with two targets is a load and a store of each, under predicates.
void either_array(const unsigned char at[32], short even[8], short odd[8]) {
  for (int i = 0; i < 32; i++) {
    short *word = (at[i] & 8 ? odd : even) + at[i] % 8;
    *word = *word * 3 + i;
  }
}
