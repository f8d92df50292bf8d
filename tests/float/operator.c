// One operator over arrays, for tools/check_float.py, which defines OPERAND and RESULT as types and
// EXPRESSION in terms of x and y. The ports carry integers, so that NaNs too must agree to the bit.
// EXPRESSION may be a list, whose COUNT results share one word.
#include <math.h>
#include <stdint.h>
#include <string.h>

#ifndef COUNT
#define COUNT 1
#endif

enum { BATCH = 1000 };

typedef unsigned _BitInt(8 * sizeof(OPERAND)) OperandBits;
typedef unsigned _BitInt(8 * sizeof(RESULT) * COUNT) ResultBits;

void operator(const OperandBits left[BATCH], const OperandBits right[BATCH],
              ResultBits results[BATCH]) {
  for (int index = 0; index < BATCH; index++) {
    OPERAND x, y;
    memcpy(&x, &left[index], sizeof x);
    memcpy(&y, &right[index], sizeof y);
    RESULT values[COUNT] = {EXPRESSION};
    ResultBits word = 0;
    memcpy(&word, values, sizeof values);
    results[index] = word;
  }
}
