// The outputs of the last two iterations come from the window, also where one was not written.
// loop: interval 1
void window_in_place(const short x[100], short y[100]) {
  for (int n = 2; n < 100; n++)
    if (x[n] % 4)
      y[n] = (short)((x[n] + y[n - 1] - y[n - 2]) >> 1);
}
