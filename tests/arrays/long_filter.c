// The samples stream through, in phases of which the last is short.
// arrays: 5x1 2x1
void long_filter(const signed char x[154], const signed char h[5], short y[150]) {
  for (int n = 0; n < 150; n++) {
    int sum = 0;
    for (int k = 0; k < 5; k++)
      sum += h[k] * x[n + k];
    y[n] = (short)(sum >> 2);
  }
}
