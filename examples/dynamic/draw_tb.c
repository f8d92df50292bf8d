// Calls one of the networks in this folder with counts that follow a distribution, as in
//     -DTOP=series '-DCOUNT=geometric(u, 0.8)'
// COUNT is an expression in u, which is spread evenly between 0 and 1.
#include <weft/stream.h>

#ifndef COUNT
#define COUNT uniform(u, 1, 10)
#endif
#ifndef CALLS
#define CALLS 200
#endif

typedef WEFT_STREAM(int) Counts;
typedef WEFT_STREAM(unsigned) Values;

void TOP(Counts *count, Values *x, Values *y);

int uniform(double u, int least, int most) { return least + (int)(u * (most - least + 1)); }

int geometric(double u, double continuing) {
  int count = 0;
  for (double more = continuing; 1 - u < more; more *= continuing)
    count++;
  return count;
}

int main(void) {
  Counts count = {0};
  Values x = {0}, y = {0};
  for (unsigned call = 0; call < CALLS; call++) {
    double u = (call + 0.5) / CALLS;
    weft_write(&count, COUNT);
    weft_write(&x, call * 2654435761U);
    TOP(&count, &x, &y);
  }
  weft_free(&count);
  weft_free(&x);
  weft_free(&y);
  return 0;
}
