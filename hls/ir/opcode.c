#include "ir/opcode.h"

#include <stddef.h>

const OpcodeTraits opcode_traits[OPCODE_COUNT] = {
#define ROW(name, text, kind, operand_count, commutes, verilog)                                    \
  {text, KIND_##kind, operand_count, commutes, verilog},
    OPCODES(ROW)
#undef ROW
};

bool opcode_is_signed(Opcode opcode) {
  return opcode == OP_SIGN_EXTEND || opcode == OP_SIGNED_MULTIPLY || opcode == OP_SIGNED_DIVIDE ||
         opcode == OP_SIGNED_REMAINDER || opcode == OP_SIGNED_SHIFT_RIGHT ||
         opcode == OP_SIGNED_LESS || opcode == OP_SIGNED_LESS_EQUAL;
}

bool opcode_is_multiply(Opcode opcode) {
  return opcode == OP_MULTIPLY || opcode == OP_SIGNED_MULTIPLY;
}

bool opcode_is_divide(Opcode opcode) { return opcode >= OP_DIVIDE && opcode <= OP_LONG_DIVIDE; }

bool opcode_is_shift(Opcode opcode) {
  return opcode >= OP_SHIFT_LEFT && opcode <= OP_SIGNED_SHIFT_RIGHT;
}
