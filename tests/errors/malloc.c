// error: 5:15: 'malloc' is not supported yet
#include <stdlib.h>

int allocate(unsigned n) {
  int *cell = malloc(n * sizeof *cell);
  cell[0] = 1;
  return cell[n / 2];
}
