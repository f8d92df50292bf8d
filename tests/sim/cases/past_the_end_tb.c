void past_the_end(int a[4], int i);

int main(void) {
  int words[8] = {0};
  past_the_end(words, 4);
}
