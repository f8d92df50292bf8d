// The operators of `double`, on its bits. front/llvm_float.c puts in the calls.
#include <stdint.h>

enum { EXPONENT_BITS = 11, FRACTION_BITS = 52 };
typedef uint64_t Word;
#define OPERATOR(name) weft_float64_##name

#include "front/library/float_arithmetic.h"
#include "front/library/float_division.h"
#include "front/library/float_order.h"
#include "front/library/float_powers.h"
#include "front/library/float_sine.h"
