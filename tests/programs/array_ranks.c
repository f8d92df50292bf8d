// Arguments and locals of several dimensions, and pointers to their rows.
typedef unsigned char Plane[3][5];

void array_ranks(const Plane planes[2], unsigned short sums[3][5], unsigned char row) {
  unsigned short turned[5][3];
  for (int y = 0; y < 3; y++)
    for (int x = 0; x < 5; x++)
      turned[x][y] = planes[0][y][x] + planes[1][2 - y][4 - x];
  unsigned short(*line)[5] = sums + row % 3;
  for (int x = 0; x < 5; x++)
    (*line)[x] += turned[x][row % 3];
}
