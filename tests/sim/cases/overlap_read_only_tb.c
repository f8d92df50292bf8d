int overlap_read_only(const int a[2], const int b[2]);

int main(void) {
  static const int words[2] = {1, -1};
  return overlap_read_only(words, words);
}
