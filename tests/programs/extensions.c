// The smaller parts of the library, atomics, aliases and the builtins that are only hints.
#include <arpa/inet.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static _Atomic unsigned counter;
unsigned flip(unsigned x) { return htonl(x) ^ ntohs(x); }
unsigned flipped(unsigned) __attribute__((alias("flip")));

struct {
  struct {
  } empty;
  long quotient, remainder;
  unsigned bits;
} extensions(int a, short b, const int table[4]) {
  if (__builtin_expect(b == 0, 0))
    __builtin_trap();
  __asm__ volatile("" ::: "memory");
  fwrite("", 1, 0, stdout);
  const int *aligned = __builtin_assume_aligned(table, 4);
  __builtin_prefetch(aligned);
  unsigned expected = 3;
  counter += a & 3;
  atomic_compare_exchange_strong(&counter, &expected, 0);
  return (__typeof__(extensions(a, b, table))){
      {}, ldiv(a, b).quot + imaxabs(a), div(a / 2, b).rem, flipped(aligned[b & 3]) + expected};
}
