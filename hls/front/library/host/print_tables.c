// Prints float_tables.h, the constants of the floating-point library, from series in wide integers.
#include <stdint.h>
#include <stdio.h>

enum { POINT = 1400, PRODUCT_POINT = 192 }; // only 2/pi needs more than products keep
enum { TABLE_BITS = 6, TABLE_SIZE = 1 << TABLE_BITS, FACTOR_BITS = 13, TERMS = 10, SINE_TERMS = 6 };
enum { TANGENT_INDEX_BITS = 8, TANGENT_BITS = 21, SLOPE_BITS = 11, TANGENT_DISTANCE_BITS = 20 };
enum { TWO_OVER_PI_ZEROS = 128, TWO_OVER_PI_WORDS = 22 };

typedef _BitInt(POINT + 72) Real;
#define ONE ((Real)1 << POINT)

static Real multiply(Real left, Real right) {
  typedef _BitInt(2 * PRODUCT_POINT + 64) Product;
  Product product =
      (Product)(left >> (POINT - PRODUCT_POINT)) * (Product)(right >> (POINT - PRODUCT_POINT));
  return (Real)product << (POINT - 2 * PRODUCT_POINT);
}

// For a quotient from 0 to 2.
static Real divide(Real dividend, Real divisor) {
  Real quotient = 0;
  for (int place = 0; place <= POINT; place++) {
    int fits = dividend >= divisor;
    quotient = quotient << 1 | fits;
    dividend = (fits ? dividend - divisor : dividend) << 1;
  }
  return quotient;
}

static Real over(Real value, int divisor) { return value / divisor; }
static Real ratio(int numerator, int denominator) {
  return over((Real)numerator << POINT, denominator);
}

static Real arctangent_of_inverse(int number) {
  Real sum = 0, power = ratio(1, number);
  for (int odd = 1; power; odd += 2, power = over(-power, number * number))
    sum += over(power, odd);
  return sum;
}

static Real logarithm(Real value) {
  Real sum = 0, power = divide(value - ONE, value + ONE), square = multiply(power, power);
  for (int odd = 1; power; odd += 2, power = multiply(power, square))
    sum += over(power, odd);
  return sum << 1;
}

static Real exponential(Real value) {
  Real sum = 0, term = ONE;
  for (int count = 1; term; term = over(multiply(term, value), count++))
    sum += term;
  return sum;
}

static uint64_t bits_to(Real value, int places) { return (uint64_t)(value >> (POINT - places)); }

static void begin(const char *name) { printf("\n#define %s", name); }

static void print_word(int index, uint64_t word) {
  printf("%s \\\n  %#llx", index ? "," : "", (unsigned long long)word);
}

static void print_fraction(int index, const char *prefix, Real value) {
  printf("%s \\\n  MAKE(%s%#llx, %#llx)", index ? "," : "", prefix,
         (unsigned long long)bits_to(value, 64), (unsigned long long)bits_to(value, 128));
}

// The tangent that has this value and falls at this rate in the middle of its interval. It is
// lowered by the most that cutting the distance and the product short can raise it.
static void print_tangent(int index, Real value, Real slope, int steps) {
  uint64_t start = bits_to(value + over(slope, 2 * steps), TANGENT_BITS) - 1 -
                   (1 << (TANGENT_BITS - TANGENT_DISTANCE_BITS));
  print_word(index, start << SLOPE_BITS | (bits_to(slope, SLOPE_BITS) + 1));
}

static void print_tangents(void) {
  enum { STEPS = 1 << TANGENT_INDEX_BITS, ROOT_STEPS = STEPS / 2 };
  begin("RECIPROCAL_TANGENTS");
  for (int index = 0; index < STEPS; index++) {
    Real value = ratio(2 * STEPS, 2 * (STEPS + index) + 1);
    print_tangent(index, value, multiply(value, value), STEPS);
  }
  // Of 1/sqrt(x), then of 1/sqrt(2x), for x from 1 to 2.
  begin("RECIPROCAL_ROOT_TANGENTS");
  for (int index = 0; index < STEPS; index++) {
    Real middle = ratio(2 * (ROOT_STEPS + index % ROOT_STEPS) + 1, 2 * ROOT_STEPS);
    Real value = divide(ONE, exponential(logarithm(middle << index / ROOT_STEPS) >> 1));
    print_tangent(index, value, divide(value, middle) >> 1, ROOT_STEPS);
  }
}

static int factor(int index) {
  return ((2 * TABLE_SIZE << FACTOR_BITS) / (TABLE_SIZE + index) + 1) / 2;
}

static void print_logarithms(Real log_2) {
  Real half_log2_e = divide(ONE, log_2 << 1);
  begin("LOG_2(MAKE)");
  print_fraction(0, "", log_2);
  begin("HALF_LOG2_E(MAKE)");
  print_fraction(0, "", half_log2_e);
  begin("FACTORS");
  for (int index = 0; index < TABLE_SIZE; index++)
    print_word(index, (uint64_t)factor(index));
  begin("FACTOR_LOGARITHMS(MAKE)");
  for (int index = 0; index < TABLE_SIZE; index++)
    print_fraction(index, "", divide(logarithm(ratio(1 << FACTOR_BITS, factor(index))), log_2));
  // Of log2(1 - x) / -2x.
  begin("LOGARITHM_COEFFICIENTS(MAKE)");
  for (int term = 0; term < TERMS; term++)
    print_fraction(term, "", over(half_log2_e, term + 1));
}

static void print_powers(Real log_2) {
  begin("HALF_POWERS(MAKE)");
  for (int index = 0; index < TABLE_SIZE; index++)
    print_fraction(index, "", exponential(multiply(log_2, ratio(index, TABLE_SIZE))) >> 1);
  // Of 2^x - 1.
  begin("POWER_COEFFICIENTS(MAKE)");
  Real coefficient = ONE;
  for (int term = 0; term < TERMS; coefficient = over(multiply(coefficient, log_2), ++term))
    print_fraction(term, "", term ? coefficient : 0);
}

// The size of one Taylor coefficient of sin(x pi/2) / 2x, as a function of x squared, about
// `square`.
static Real sine_coefficient(Real half_pi, Real square, int term) {
  enum { SERIES = 24 };
  Real series[SERIES] = {half_pi >> 1}, factor = -multiply(half_pi, half_pi);
  for (int index = 1; index < SERIES; index++)
    series[index] = over(multiply(series[index - 1], factor), 2 * index * (2 * index + 1));
  for (int done = 0; done <= term; done++)
    for (int index = SERIES - 2; index >= done; index--)
      series[index] += multiply(series[index + 1], square);
  return term % 2 ? -series[term] : series[term];
}

static void print_sines(void) {
  Real half_pi = (arctangent_of_inverse(2) + arctangent_of_inverse(3)) << 1;
  Real inverse = divide(ONE, half_pi);
  begin("TWO_OVER_PI_WORDS");
  for (int index = 0; index < TWO_OVER_PI_WORDS; index++) {
    int places = 64 * (index + 1) - TWO_OVER_PI_ZEROS;
    print_word(index, places > 0 ? bits_to(inverse, places) : 0);
  }
  for (int term = 0; term < SINE_TERMS; term++) {
    printf("\n#define SINE_COEFFICIENTS_%d(MAKE)", term);
    char prefix[] = {(char)('0' + term), ',', 0};
    for (int index = 0; index < TABLE_SIZE; index++)
      print_fraction(index, prefix, sine_coefficient(half_pi, ratio(index, TABLE_SIZE), term));
  }
}

#define PRINT_CONSTANT(name) printf("enum { " #name " = %d };\n", name)

int main(void) {
  puts("#pragma once");
  PRINT_CONSTANT(TABLE_BITS);
  PRINT_CONSTANT(FACTOR_BITS);
  PRINT_CONSTANT(TANGENT_INDEX_BITS);
  PRINT_CONSTANT(TANGENT_BITS);
  PRINT_CONSTANT(SLOPE_BITS);
  PRINT_CONSTANT(TANGENT_DISTANCE_BITS);
  PRINT_CONSTANT(TWO_OVER_PI_ZEROS);
  Real log_2 = logarithm(ONE << 1);
  print_tangents();
  print_logarithms(log_2);
  print_powers(log_2);
  print_sines();
  puts("");
}
