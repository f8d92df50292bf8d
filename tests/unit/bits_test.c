// Wide integers against the compiler's 128-bit ones, and against identities at any width.
#include "random_logic.h"
#include "support/text.h"

__extension__ typedef unsigned __int128 Wide;
__extension__ typedef __int128 SignedWide;

static Wide to_wide(Bits value) {
  return (Wide)(value.width > 64 ? value.words[1] : 0) << 64 | value.words[0];
}

static SignedWide to_signed(Bits value) {
  return (SignedWide)(to_wide(value) << (128 - value.width)) >> (128 - value.width);
}

// Also shows that no bit above the width is set.
static bool holds(Bits value, Wide wanted) {
  return to_wide(value) == (wanted & ~(Wide)0 >> (128 - value.width));
}

static void test_against_native(Bits left, Bits right, uint32_t amount) {
  Wide a = to_wide(left), b = to_wide(right);
  ASSERT(holds(bits_not(left), ~a) && holds(bits_negate(left), -a));
  ASSERT(holds(bits_and(left, right), a & b) && holds(bits_or(left, right), a | b));
  ASSERT(holds(bits_xor(left, right), a ^ b) && holds(bits_multiply(left, right), a * b));
  ASSERT(holds(bits_add(left, right), a + b) && holds(bits_subtract(left, right), a - b));
  Bits remainder;
  ASSERT(holds(bits_divide(left, right, &remainder), b ? a / b : ~b));
  ASSERT(holds(remainder, b ? a % b : a));
  ASSERT(bits_equal(left, right) == (a == b) && bits_less(left, right, false) == (a < b));
  ASSERT(bits_less(left, right, true) == (to_signed(left) < to_signed(right)));
  ASSERT(bits_is_zero(left) == !a && bits_is_negative(left) == (to_signed(left) < 0));
  ASSERT(holds(bits_shift_left(left, amount), a << amount));
  ASSERT(holds(bits_shift_right(left, amount, false), a >> amount));
  ASSERT(holds(bits_shift_right(left, amount, true), (Wide)(to_signed(left) >> amount)));
  ASSERT(holds(bits_resize(left, amount + 1, false), a));
  ASSERT(holds(bits_resize(left, amount + 1, true), (Wide)to_signed(left)));
  ASSERT(holds(bits_from_signed(left.width, (int64_t)b), (Wide)(SignedWide)(int64_t)b));
  ASSERT(amount >= left.width || bits_get(left, amount) == (a >> amount & 1));
}

static void test_identities(Bits a, Bits b, Bits c, uint32_t amount) {
  ASSERT(bits_equal(bits_subtract(bits_add(a, b), b), a));
  ASSERT(bits_equal(bits_add(a, b), bits_add(bits_or(a, b), bits_and(a, b))));
  ASSERT(bits_equal(bits_multiply(a, bits_add(b, c)),
                    bits_add(bits_multiply(b, a), bits_multiply(c, a))));
  Bits power = bits_shift_left(bits_from_unsigned(a.width, 1), amount), remainder;
  ASSERT(bits_equal(bits_shift_left(a, amount), bits_multiply(a, power)));
  ASSERT(bits_equal(bits_shift_right(a, amount, false), bits_divide(a, power, &remainder)));
  ASSERT(bits_equal(bits_shift_right(bits_not(a), amount, true),
                    bits_not(bits_shift_right(a, amount, true))));
  ASSERT(bits_is_zero(bits_shift_left(a, UINT64_MAX)));
  ASSERT(bits_is_zero(bits_shift_right(a, UINT64_MAX, true)) != bits_is_negative(a));
  Bits quotient = bits_divide(a, b, &remainder);
  ASSERT(bits_equal(bits_add(bits_multiply(quotient, b), remainder), a));
  ASSERT(bits_is_zero(b) || (bits_less(remainder, b, false) && !bits_less(a, quotient, false)));
  ASSERT(bits_less(a, b, true) + bits_less(b, a, true) + bits_equal(a, b) == 1);
}

static bool parses_as(const char *text, Bits wanted) {
  Bits value;
  return bits_parse(wanted.width, text, &value) && bits_equal(value, wanted);
}

static void test_text(Arena *arena, Bits value) {
  ASSERT(parses_as(bits_to_text(arena, value, 10), value));
  ASSERT(parses_as(text_format(arena, "0x%s", bits_to_text(arena, value, 16)), value));
  ASSERT(!bits_is_negative(value) ||
         parses_as(text_format(arena, "-%s", bits_to_text(arena, bits_negate(value), 10)), value));
}

static void test_refused_text(void) {
  static const char *const texts[] = {"", "-", "0x", "256", "-129", "0x100", "1a", "1 ", "--1"};
  Bits value;
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    ASSERT(!bits_parse(8, texts[i], &value));
  ASSERT(!bits_parse(1, "2", &value) && !bits_parse(2, "9", &value));
}

int main(void) {
  Arena *arena = arena_create();
  Generator generator = {.state = 1};
  for (uint32_t round = 0; round < 20000; round++) {
    uint32_t width = random_width(&generator, 128);
    Bits left = random_bits(&generator, width), right = random_bits(&generator, width);
    test_against_native(left, right, random_below(&generator, 128));
  }
  for (uint32_t round = 0; round < 500; round++) {
    uint32_t width = random_width(&generator, MAXIMUM_WIDTH);
    Bits values[3];
    for (size_t i = 0; i < COUNT_OF(values); i++)
      values[i] = random_bits(&generator, width);
    test_identities(values[0], values[1], values[2], random_below(&generator, width));
    test_text(arena, values[0]);
  }
  test_refused_text();
  arena_destroy(arena);
  return 0;
}
