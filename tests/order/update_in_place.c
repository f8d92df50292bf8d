// Data orders the load and the store, so each has a lane.
// most cycles: 145
void update_in_place(const int x[128], int y[128], int k) {
  for (int i = 0; i < 128; i++)
    y[i] += k * x[i];
}
