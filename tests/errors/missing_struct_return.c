// error: 9:1: 'split' can end without returning a value
typedef struct {
  short low, high;
} Halves;

static Halves split(int x) {
  if (x > 0)
    return (Halves){(short)x, (short)(x >> 16)};
}

int missing_struct_return(int x) { return split(x).high; }
