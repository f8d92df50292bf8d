// For `weft sim`: the maths functions that C does not fix to the last bit, computed natively by the
// routines that the hardware has. They are weak, so a program's own definitions win.
#include <stdint.h>

#define UNARY(Real, Word, name, routine)                                                           \
  Word routine(Word word);                                                                         \
  __attribute__((weak)) Real name(Real value) {                                                    \
    return __builtin_bit_cast(Real, routine(__builtin_bit_cast(Word, value)));                     \
  }

#define BINARY(Real, Word, name, routine)                                                          \
  Word routine(Word left, Word right);                                                             \
  __attribute__((weak)) Real name(Real left, Real right) {                                         \
    return __builtin_bit_cast(                                                                     \
        Real, routine(__builtin_bit_cast(Word, left), __builtin_bit_cast(Word, right)));           \
  }

#define BOTH_FORMATS(DEFINE, name)                                                                 \
  DEFINE(float, uint32_t, name##f, weft_float32_##name)                                            \
  DEFINE(double, uint64_t, name, weft_float64_##name)

BOTH_FORMATS(UNARY, exp)
BOTH_FORMATS(UNARY, log)
BOTH_FORMATS(UNARY, sin)
BOTH_FORMATS(UNARY, cos)
BOTH_FORMATS(BINARY, pow)
