// The actors of tests/test_networks.py.
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  int16_t x, y;
  uint8_t tag;
} Point;

typedef struct {
  float re, im;
} Complex;

typedef struct {
  int pixels[6][6];
} Tile;

static int calls;

static int next_ticket(void) {
  static int ticket = 100;
  return ticket++;
}

static int twice(int x) { return 2 * x; }
int subtract(int a, int b) { return a - b; }
int stamp(int x) { return x + (1000 * ++calls) + next_ticket(); }
int pair_sum(const int x[2]) { return x[0] + x[1]; }
short narrow(int x) { return (short)x; }
int total(const int *x) { return x[0] + x[1] + x[2]; }
int external(int x);
int needs_more(int x) { return external(x); }

void halves(int x, int *low, int *high) {
  *low = x & 0xff;
  *high = x >> 8;
}

int average(int x) {
  static int window[4];
  int sum = x;
  for (int i = 3; i > 0; i--)
    sum += window[i] = window[i - 1];
  window[0] = x;
  return sum / 4;
}

// Too long to be pipelined unasked.
int stir(int x) {
#pragma HLS PIPELINE
  unsigned hash = x;
  for (int i = 0; i < 60; i++)
    hash += hash >> 3 ^ i;
  return (int)hash;
}

Point move(Point from, const Point *by) {
  return (Point){from.x + by->x, from.y + by->y, from.tag ^ by->tag};
}

void outer(const Point p[2], int m[1][2][2]) {
  for (int i = 0; i < 2; i++) {
    m[0][i][0] = p[i].x;
    m[0][i][1] = p[i].y;
  }
}

void subtract_transposed(const int a[1][2][2], const int (*b)[2][2], int m[1][2][2]) {
  for (int i = 0; i < 4; i++)
    m[0][i / 2][i % 2] = a[0][i / 2][i % 2] - (*b)[i % 2][i / 2];
}

Complex swap_if(Complex z, bool swaps) { return swaps ? (Complex){z.im, z.re} : z; }

Tile fill(uint8_t x) {
  Tile tile;
  for (int i = 0; i < 36; i++)
    tile.pixels[i / 6][i % 6] = x * i;
  return tile;
}

int corner(Tile tile) { return tile.pixels[5][5] - tile.pixels[0][1]; }
