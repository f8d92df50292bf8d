void unknown_length(const short from[], short to[], int count);

// The two halves of one array do not overlap in what is touched.
int main(void) {
  short words[12] = {1, 2, 3, 4, 5, 6};
  unknown_length(words, words + 6, 0);
  unknown_length(words, words + 6, 6);
  unknown_length(words + 6, words, 2);
  return words[1] != 4;
}
