// Static and global variables keep their values from call to call.
static const short weights[2][3] = {{1, -2, 3}, {-4, 5, -6}};
static unsigned history[5] = {9, 8};
unsigned total = 100;
static int has_started;

unsigned statics(unsigned char sample) {
  static unsigned position;
  if (!has_started)
    total += 1000;
  has_started = 1;
  total += history[position] * weights[sample & 1][position % 3];
  history[position] = sample;
  position = position == 4 ? 0 : position + 1;
  return total;
}
