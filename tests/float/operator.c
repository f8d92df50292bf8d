// One operator over arrays, for tools/check_float.py, which defines OPERAND and RESULT as types and
// EXPRESSION in terms of x and y. The ports carry integers, so that NaNs too must agree to the bit.
#include <math.h>
#include <stdint.h>
#include <string.h>

enum { BATCH = 1000 };

typedef unsigned _BitInt(8 * sizeof(OPERAND)) OperandBits;
typedef unsigned _BitInt(8 * sizeof(RESULT)) ResultBits;

void operator(const OperandBits left[BATCH], const OperandBits right[BATCH],
              ResultBits results[BATCH]) {
  for (int index = 0; index < BATCH; index++) {
    OPERAND x, y;
    memcpy(&x, &left[index], sizeof x);
    memcpy(&y, &right[index], sizeof y);
    RESULT result = EXPRESSION;
    memcpy(&results[index], &result, sizeof result);
  }
}
