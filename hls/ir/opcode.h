// The operations of the IR, one row each. All are total: no operand makes one fail or give X.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
  KIND_LEAF,   // has no inputs
  KIND_WIRING, // only moves bits, so it costs nothing
  KIND_LOGIC,  // each result bit depends on the same bit of the operands
  KIND_ARITHMETIC,
  KIND_COMPARISON, // gives one bit
  KIND_EFFECT,     // operand 0 is a one-bit predicate, and nothing happens unless it is set
  KIND_EXIT,       // leaves the block, under such a predicate
} OpcodeKind;

enum { ANY_OPERAND_COUNT = -1 };

// Operands have the result's width unless the row says otherwise.
// clang-format off
#define OPCODES(ROW) \
  /*  name              text         kind        operands  commutes  Verilog */ \
  ROW(CONSTANT,         "constant",  LEAF,       0,        false,    NULL) \
  /* The scalar argument `attribute`, steady for the whole call. */ \
  ROW(INPUT,            "input",     LEAF,       0,        false,    NULL) \
  /* Set by the exit that enters the block. In the entry block, operand 0 is the reset value. */ \
  ROW(PARAMETER,        "parameter", LEAF,       ANY_OPERAND_COUNT, false, NULL) \
  /* In a netlist only: the signal `attribute`. */ \
  ROW(SIGNAL,           "signal",    LEAF,       0,        false,    NULL) \
  /* The bits of a wider operand from bit `attribute` up. */ \
  ROW(SLICE,            "slice",     WIRING,     1,        false,    NULL) \
  /* The high part, then the low part. */ \
  ROW(CONCAT,           "concat",    WIRING,     2,        false,    NULL) \
  ROW(ZERO_EXTEND,      "zext",      WIRING,     1,        false,    NULL) \
  ROW(SIGN_EXTEND,      "sext",      WIRING,     1,        false,    NULL) \
  /* Operand 0, no sooner than operand 1 (of any width) is ready. */ \
  ROW(AFTER,            "after",     WIRING,     2,        false,    NULL) \
  /* The operand, by way of a function unit: the moves of the scheduling literature. */ \
  ROW(COPY,             "copy",      LOGIC,      1,        false,    NULL) \
  ROW(NOT,              "not",       LOGIC,      1,        false,    "~") \
  ROW(AND,              "and",       LOGIC,      2,        true,     "&") \
  ROW(OR,               "or",        LOGIC,      2,        true,     "|") \
  ROW(XOR,              "xor",       LOGIC,      2,        true,     "^") \
  /* A one-bit condition, the value if it is set, the value if not. */ \
  ROW(SELECT,           "select",    LOGIC,      3,        false,    NULL) \
  ROW(ADD,              "add",       ARITHMETIC, 2,        true,     "+") \
  ROW(SUBTRACT,         "sub",       ARITHMETIC, 2,        false,    "-") \
  /* Operands may be narrower than the result, and are zero- or sign-extended to it. */ \
  ROW(MULTIPLY,         "mul",       ARITHMETIC, 2,        true,     "*") \
  ROW(SIGNED_MULTIPLY,  "smul",      ARITHMETIC, 2,        true,     "*") \
  /* As in C. Division by zero gives zero, and so does its remainder; the least integer over -1 wraps. */ \
  ROW(DIVIDE,           "udiv",      ARITHMETIC, 2,        false,    "/") \
  ROW(SIGNED_DIVIDE,    "sdiv",      ARITHMETIC, 2,        false,    "/") \
  ROW(REMAINDER,        "urem",      ARITHMETIC, 2,        false,    "%") \
  ROW(SIGNED_REMAINDER, "srem",      ARITHMETIC, 2,        false,    "%") \
  /* What a divider does, unsigned, on operands of any two widths: the remainder (as wide as the */ \
  /* divisor) above the quotient (as wide as the dividend). A zero divisor gives some known bits. */ \
  ROW(LONG_DIVIDE,      "divmod",    ARITHMETIC, 2,        false,    NULL) \
  /* The amount is unsigned, has any width, and may shift every bit out. */ \
  ROW(SHIFT_LEFT,       "shl",       ARITHMETIC, 2,        false,    "<<") \
  ROW(SHIFT_RIGHT,      "lshr",      ARITHMETIC, 2,        false,    ">>") \
  ROW(SIGNED_SHIFT_RIGHT, "ashr",    ARITHMETIC, 2,        false,    ">>>") \
  ROW(EQUAL,            "eq",        COMPARISON, 2,        true,     "==") \
  ROW(NOT_EQUAL,        "ne",        COMPARISON, 2,        true,     "!=") \
  ROW(LESS,             "ult",       COMPARISON, 2,        false,    "<") \
  ROW(LESS_EQUAL,       "ule",       COMPARISON, 2,        false,    "<=") \
  ROW(SIGNED_LESS,      "slt",       COMPARISON, 2,        false,    "<") \
  ROW(SIGNED_LESS_EQUAL, "sle",      COMPARISON, 2,        false,    "<=") \
  /* Operand 0, which is below constant operand 1 wherever an access that it indexes happens. */ \
  ROW(SUBSCRIPT,        "subscript", ARITHMETIC, 2,        false,    NULL) \
  /* The result of routine `attribute` for these arguments; see ir/routine.h. */ \
  ROW(APPLY,            "apply",     ARITHMETIC, ANY_OPERAND_COUNT, false, NULL) \
  /* Predicate, word index (unsigned, of any width) and, to store, the word; of memory `attribute`. */ \
  /* A load that is off or out of bounds gives some value. A store out of bounds is a fault. */ \
  ROW(LOAD,             "load",      EFFECT,     2,        false,    NULL) \
  ROW(STORE,            "store",     EFFECT,     3,        false,    NULL) \
  /* Predicate and value, for the scalar argument `attribute`. */ \
  ROW(OUTPUT,           "output",    EFFECT,     2,        false,    NULL) \
  /* Raises ap_error. Its block has no way out. */ \
  ROW(FAIL,             "fail",      EFFECT,     1,        false,    NULL) \
  /* Predicate, then a value for each parameter of block `attribute`. */ \
  ROW(JUMP,             "jump",      EXIT,       ANY_OPERAND_COUNT, false, NULL) \
  /* A jump to the entry block that ends the call. The result, if any, is the last operand. */ \
  ROW(RETURN,           "return",    EXIT,       ANY_OPERAND_COUNT, false, NULL)
// clang-format on

typedef enum {
#define ROW(name, ...) OP_##name,
  OPCODES(ROW)
#undef ROW
      OPCODE_COUNT
} Opcode;

typedef struct {
  const char *text;
  OpcodeKind kind;
  int operand_count;
  bool commutes;
  const char *verilog;
} OpcodeTraits;

extern const OpcodeTraits opcode_traits[OPCODE_COUNT];

// Whether the operation reads its operands as two's complement.
bool opcode_is_signed(Opcode opcode);
bool opcode_is_multiply(Opcode opcode);
// Any of the quotients and remainders.
bool opcode_is_divide(Opcode opcode);
bool opcode_is_shift(Opcode opcode);
