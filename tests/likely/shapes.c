// Loops, branches and recursions, each with a distribution that its calls follow.
#include "draws.h"

int loop(const int a[64], int n) {
  unsigned sum = 0;
  for (int i = 0; i < n; i++) {
#pragma HLS DISTRIBUTION trips = LAW
    sum = (sum ^ a[i & 63]) * a[(i + 7) & 63];
  }
  return sum;
}

int unrolled(const int a[64], int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
#pragma HLS DISTRIBUTION trips = LAW
#pragma HLS UNROLL factor = 4
    sum += a[i & 63];
  }
  return sum;
}

int nest(const int lengths[64], int n) {
  unsigned sum = 1;
  for (int i = 0; i < n; i++) {
#pragma HLS DISTRIBUTION trips = LAW
    for (int j = 0; j < lengths[i & 63]; j++) {
#pragma HLS DISTRIBUTION trips = LAW
      sum = 5 * sum + j;
    }
  }
  return sum;
}

int unrolled_nest(const int lengths[64], int n) {
  unsigned sum = 1;
  for (int i = 0; i < n; i++) {
#pragma HLS DISTRIBUTION trips = LAW
#pragma HLS UNROLL factor = 3
    for (int j = 0; j < lengths[i & 63]; j++) {
#pragma HLS DISTRIBUTION trips = LAW
      sum = 5 * sum + j;
    }
  }
  return sum;
}

int two_tests(const int a[64], int n) {
  int i = 0;
  while (i < 60 && a[i] != n) {
#pragma HLS DISTRIBUTION trips = LAW
    i++;
  }
  return i;
}

int continued(const int a[64], int n, int choice) {
  int sum = 0;
  while (n > 0) {
#pragma HLS DISTRIBUTION trips = LAW
    n--;
#pragma HLS DISTRIBUTION branch = 0.5
    if ((a[n & 63] ^ choice) & 1)
      continue;
    sum += a[sum & 63];
  }
  return sum;
}

int guarded(const int a[64], int n, int choice) {
  int sum = 0;
#pragma HLS DISTRIBUTION branch = 0.3
  if (choice < 45 && choice >= 15)
    for (int i = 0; i < n; i++) {
#pragma HLS DISTRIBUTION trips = LAW
      sum += a[(sum + i) & 63];
    }
  return sum;
}

int cases(const int a[64], int n, int choice) {
#pragma HLS DISTRIBUTION branch = list(0.25, 0.25, 0.25, 0.25)
  switch (choice / 25) {
  case 0:
    return n;
  case 1:
    return 1000000 / (n + 1);
  case 2:
    do {
#pragma HLS DISTRIBUTION trips = uniform(1, 25)
      n += a[n & 63] & 3;
    } while (++choice < 75);
    return n & 255;
  default:
    while (n--) {
#pragma HLS DISTRIBUTION trips = LAW
      choice += a[choice & 63];
    }
    return choice;
  }
}

#ifndef FINDING
#define FINDING 0.3
#endif

int early_exit(const int a[64], int n) {
  for (int i = 0; i < 6; i++) {
#pragma HLS UNROLL off
#pragma HLS DISTRIBUTION branch = FINDING
    if (a[i] == n)
      return 1000000 / (i + n + 1);
  }
  return -1;
}

int endless(const int a[64], int n) {
  for (int sum = 0;;) {
#pragma HLS DISTRIBUTION trips = geometric(0.7, 1)
    if (n-- == 0)
      return sum;
    sum += a[sum & 63];
  }
}

static unsigned descend(unsigned x, int n) {
#pragma HLS DISTRIBUTION depth = LAW
  if (n == 0)
    return x;
  return (descend(3 * x, n - 1) >> 1) ^ x;
}
int recursion(const int a[64], int n) { return descend(a[0], n); }

static int chase(const int *a, int at, int n) {
#pragma HLS DISTRIBUTION depth = LAW
  return n == 0 ? at : chase(a, a[at & 63] + n, n - 1);
}
int tail_recursion(const int a[64], int n) { return chase(a, 0, n); }

static unsigned divide(unsigned x, int n) {
#pragma HLS DISTRIBUTION depth = SHALLOW_LAW
  if (n == 0)
    return x;
  unsigned left = divide(x + 1, n - 1);
  return left - 3 * divide(x ^ left, n - 1);
}
int tree(const int a[64], int n) { return divide(a[1], n); }

static unsigned add_up(unsigned x, int n) {
#pragma HLS DISTRIBUTION depth = SHALLOW_LAW
  return n == 0 ? x : add_up(x + 1, n - 1) + add_up(2 * x, n - 1);
}
int summed_tree(const int a[64], int n) { return add_up(a[1], n); }

static int shared(const int *a, int at, int n) {
#pragma HLS INLINE off
  while (n--) {
#pragma HLS DISTRIBUTION trips = LAW
    at += a[at & 63];
  }
  return at;
}
int shared_calls(const int lengths[64], int n) {
  int at = shared(lengths, 0, lengths[63]);
  for (int i = 0; i < n; i++) {
#pragma HLS DISTRIBUTION trips = LAW
    at = shared(lengths, at, lengths[i & 63]);
  }
  return at;
}

// Only the odds of its test are stated. They are those of a depth of 9.
static unsigned by_odds(unsigned x, int n) {
  if (__builtin_expect_with_probability(n == 0, 1, 512.0 / 1023))
    return x;
  unsigned left = by_odds(x + 1, n - 1);
  return left - 3 * by_odds(x ^ left, n - 1);
}
int two_trees(const int a[64], int n) { return by_odds(a[1], n) / (by_odds(a[2], n) | 1); }
