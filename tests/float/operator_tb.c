// Draws BATCHES batches of operands for operator.c, with many of the cases that go wrong: special
// values, long runs of equal bits, close operands, and results at the ends of the range. Where
// REFERENCE gives the result in long double, this prints the worst error.
#include "operator.c"

#include <float.h>
#include <stdio.h>

#ifndef DOMAIN
#define DOMAIN 1
#endif

#define IS_FLOAT(type) ((type)0.5 != 0)
#define PLACES(type) (sizeof(type) == sizeof(float) ? FLT_MANT_DIG - 1 : DBL_MANT_DIG - 1)
#define BIAS(type) (sizeof(type) == sizeof(float) ? FLT_MAX_EXP - 1 : DBL_MAX_EXP - 1)

static uint64_t draw(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  uint64_t high = state >> 32;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return high << 32 | state >> 32;
}

static int between(int low, int high) { return low + (int)(draw() % (uint64_t)(high - low + 1)); }

static unsigned __int128 pattern(int width) {
  unsigned __int128 all = ~(unsigned __int128)0 >> (128 - width);
  unsigned __int128 noise = ((unsigned __int128)draw() << 64 | draw()) & all;
  unsigned __int128 first = all >> between(0, width - 1), second = all >> between(0, width - 1);
  unsigned __int128 choices[] = {noise,         noise,         noise,           noise & ~first,
                                 noise | first, noise & first, first ^ second,  ~first ^ second,
                                 first / 2 + 1, draw() % 3,    all - draw() % 3};
  return choices[between(0, 10)] & all;
}

static OPERAND from_bits(OperandBits bits) { return __builtin_bit_cast(OPERAND, bits); }
static OperandBits bits_of(OPERAND value) { return __builtin_bit_cast(OperandBits, value); }

static OPERAND with_exponent(int exponent) {
  int field = exponent + BIAS(OPERAND), top = 2 * BIAS(OPERAND) + 1;
  field = (field < 0 ? 0 : field > top ? top : field) + between(0, 1) * (top + 1);
  return from_bits((unsigned __int128)field << PLACES(OPERAND) | pattern(PLACES(OPERAND)));
}

static OPERAND nudged(OPERAND value) { return from_bits(bits_of(value) + between(-2, 2)); }

// The exponent of a result near which numbers overflow, or become subnormal or zero.
static int extreme_exponent(void) {
  return between(0, 2) ? -BIAS(RESULT) - between(-2, PLACES(RESULT) + 2)
                       : BIAS(RESULT) + between(-1, 1);
}

static OPERAND any_operand(void) {
  // The last two are the float and the double that lie nearest to a multiple of pi/2.
  static const double notable[] = {
      0, 1, 2, 3, 0.5, 2.5, INFINITY, NAN, 16367173 * 0x1p72, 6381956970095103 * 0x1p797};
  if (!IS_FLOAT(OPERAND))
    return from_bits(pattern(8 * sizeof(OPERAND)) >>
                     between(0, 1) * between(0, 8 * sizeof(OPERAND) - 1));
  switch (between(0, 9)) {
  case 0:
    return notable[between(0, 9)] * (between(0, 1) ? 1 : -1);
  case 1:
    return with_exponent(between(0, 3) ? -BIAS(OPERAND) : BIAS(OPERAND) + 1);
  case 2:
    return with_exponent(extreme_exponent());
  case 3:
    return nudged(between(1, 1 << between(0, 20)) * (between(0, 1) ? M_PI_2 : 0.5));
  case 4:
    return with_exponent(between(-PLACES(OPERAND) - 3, 130));
  case 5:
  case 6:
    return with_exponent(between(-BIAS(OPERAND), BIAS(OPERAND)));
  default:
    return with_exponent(between(-3, 10));
  }
}

static OPERAND partner(OPERAND x) {
  if (!IS_FLOAT(OPERAND) || !isfinite((double)x) || x == 0)
    return any_operand();
  int exponent = ilogb(x);
  switch (between(0, 8)) {
  case 0:
    return nudged(between(0, 1) ? x : -x);
  case 1:
    return with_exponent(exponent + between(-2, 2));
  case 2:
    return with_exponent(exponent + between(-PLACES(OPERAND) - 4, PLACES(OPERAND) + 4));
  case 3:
    return with_exponent(between(0, 1) ? extreme_exponent() - exponent
                                       : exponent - extreme_exponent());
  case 4: // a power of x that is in range, or just beyond
    return between(-1100, 1100) * 1e-3 * BIAS(OPERAND) / log2(fabs((double)x));
  case 5:
    return between(-20, 20);
  default:
    return any_operand();
  }
}

#ifdef REFERENCE
// In units in the last place. An infinity counts as the power of two above the largest number.
static long double error_of(RESULT result, long double exact) {
  if (isnan(result) || isnan(exact))
    return isnan(result) && isnan(exact) ? 0 : INFINITY;
  if (!signbit(result) != !signbit(exact))
    return INFINITY;
  long double limit = ldexpl(1, BIAS(RESULT) + 1), size = fminl(fabsl(exact), limit);
  int exponent = ilogbl(fmaxl(size, ldexpl(1, 1 - BIAS(RESULT))));
  return ldexpl(fabsl(fminl(fabsl(result), limit) - size), PLACES(RESULT) - exponent);
}

static void measure(OPERAND x, OPERAND y, RESULT result) {
  static long double worst;
  // glibc's powl(-INFINITY, -0x1p63) is infinite, and should be 0.
  if (isinf(x) && y == -0x1p63)
    y *= 2;
  long double error = error_of(result, REFERENCE);
  if (error > worst)
    printf("error %.3Lf ulp at %a, %a\n", worst = error, x, y);
}
#endif

int main(void) {
  static OperandBits left[BATCH], right[BATCH];
  static ResultBits results[BATCH];
  for (int batch = 0; batch < BATCHES; batch++) {
    for (int index = 0; index < BATCH; index++) {
      OPERAND x;
      do
        x = any_operand();
      while (!(DOMAIN));
      left[index] = bits_of(x);
      right[index] = bits_of(partner(x));
    }
    operator(left, right, results);
#ifdef REFERENCE
    for (int index = 0; index < BATCH; index++)
      measure(from_bits(left[index]), from_bits(right[index]),
              __builtin_bit_cast(RESULT, results[index]));
#endif
  }
}
