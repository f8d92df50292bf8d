// requests: 1
#include <string.h>

unsigned burst_of_nest(const unsigned short a[6][10], unsigned short b[10]) {
#pragma HLS INTERFACE m_axi port = a
#pragma HLS INTERFACE m_axi port = b
  unsigned short sums[10] = {0};
  for (int row = 0; row < 6; row++)
    for (int column = 0; column < 10; column++)
      sums[column] += a[row][column];
  memcpy(b, sums, sizeof sums);
  return sums[3];
}
