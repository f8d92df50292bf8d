// The pure operations on values of at most 64 bits, in a form that is quick to run again and again.
// ir/evaluate.c says what they mean.
#pragma once

#include "ir/graph.h"
#include "support/number.h"

typedef struct {
  uint8_t opcode, width;
  uint8_t left_width, right_width;
  uint8_t low; // of a slice
} ShortCut;

static inline bool opcode_has_short_cut(Opcode opcode) {
  OpcodeKind kind = opcode_traits[opcode].kind;
  return kind >= KIND_WIRING && kind <= KIND_COMPARISON && opcode != OP_APPLY &&
         !opcode_is_divide(opcode);
}

static inline ShortCut short_cut_of(const Node *node, uint32_t left_width, uint32_t right_width) {
  return (ShortCut){(uint8_t)node->opcode, (uint8_t)node->width, (uint8_t)left_width,
                    (uint8_t)right_width, (uint8_t)node->attribute};
}

// This may leave bits set above the width.
static inline uint64_t short_cut_unmasked(ShortCut cut, uint64_t left, uint64_t right,
                                          uint64_t third) {
  switch ((Opcode)cut.opcode) {
  case OP_SLICE:
    return left >> cut.low;
  case OP_CONCAT:
    return left << cut.right_width | right;
  case OP_SIGN_EXTEND:
    return (uint64_t)signed_value(left, cut.left_width);
  case OP_NOT:
    return ~left;
  case OP_AND:
    return left & right;
  case OP_OR:
    return left | right;
  case OP_XOR:
    return left ^ right;
  case OP_SELECT:
    return left ? right : third;
  case OP_ADD:
    return left + right;
  case OP_SUBTRACT:
    return left - right;
  case OP_MULTIPLY:
    return left * right;
  case OP_SIGNED_MULTIPLY:
    return (uint64_t)signed_value(left, cut.left_width) *
           (uint64_t)signed_value(right, cut.right_width);
  case OP_SHIFT_LEFT:
    return right < 64 ? left << right : 0;
  case OP_SHIFT_RIGHT:
    return right < 64 ? left >> right : 0;
  case OP_SIGNED_SHIFT_RIGHT:
    return (uint64_t)(signed_value(left, cut.left_width) >> MIN(right, 63U));
  case OP_EQUAL:
    return left == right;
  case OP_NOT_EQUAL:
    return left != right;
  case OP_LESS:
    return left < right;
  case OP_LESS_EQUAL:
    return left <= right;
  case OP_SIGNED_LESS:
    return signed_value(left, cut.left_width) < signed_value(right, cut.left_width);
  case OP_SIGNED_LESS_EQUAL:
    return signed_value(left, cut.left_width) <= signed_value(right, cut.left_width);
  case OP_ZERO_EXTEND:
  case OP_AFTER:
  case OP_COPY:
  case OP_SUBSCRIPT:
    return left;
  default:
    fail_internal("%s has no short cut", opcode_traits[cut.opcode].text);
  }
}

static inline uint64_t short_cut_apply(ShortCut cut, uint64_t left, uint64_t right,
                                       uint64_t third) {
  return short_cut_unmasked(cut, left, right, third) & low_mask(cut.width);
}
