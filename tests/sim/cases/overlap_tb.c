void overlap(const int from[4], int to[4]);

int main(void) {
  int words[8] = {1, 2, 3, 4};
  overlap(words, words + 4);
  overlap(words, words + 3);
}
