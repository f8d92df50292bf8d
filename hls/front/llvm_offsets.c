#include "front/llvm_offsets.h"

#include "support/number.h"

#include <stdlib.h>

// No object is anywhere near this large, so cutting numbers to it only keeps sums from overflowing.
enum { OFFSET_WIDTH = 48 };
enum { SEARCH_DEPTH = 5, MOST_ZEROS = 16 };

int64_t common_unit(int64_t left, int64_t right) {
  return (int64_t)greatest_common_divisor(llabs(left), llabs(right));
}

Offsets offsets_make(int64_t stride, int64_t residue) {
  return (Offsets){stride, stride ? (residue % stride + stride) % stride : residue};
}

Offsets offsets_join(Offsets left, Offsets right) {
  int64_t stride = common_unit(left.stride, right.stride);
  return offsets_make(common_unit(stride, left.residue - right.residue), left.residue);
}

bool offsets_overlap(Offsets left, uint64_t left_size, Offsets right, uint64_t right_size) {
  Offsets distance =
      offsets_make(common_unit(left.stride, right.stride), left.residue - right.residue);
  return distance.residue < (int64_t)right_size
             ? distance.residue > -(int64_t)left_size
             : distance.stride && distance.residue - distance.stride > -(int64_t)left_size;
}

Offsets offsets_add(Offsets base, const LinearSum *sum) {
  FOR_EACH (term, sum->terms)
    base.stride = common_unit(base.stride, term->scale);
  return offsets_make(base.stride, signed_value(base.residue + sum->constant, OFFSET_WIDTH));
}

static uint32_t known_zeros(LLVMValueRef value, uint32_t depth);

static uint32_t fewest_zeros(LLVMValueRef value, int first_operand, uint32_t depth) {
  enum { MOST_OPERANDS = 4 };
  if (LLVMGetNumOperands(value) > MOST_OPERANDS)
    return 0;
  uint32_t fewest = MOST_ZEROS;
  for (int index = first_operand; index < LLVMGetNumOperands(value); index++) {
    uint32_t zeros = known_zeros(LLVMGetOperand(value, index), depth);
    fewest = MIN(fewest, zeros);
  }
  return fewest;
}

// How many low bits of an integer are certainly zero.
static uint32_t known_zeros(LLVMValueRef value, uint32_t depth) {
  int64_t number;
  if (value_as_signed(value, &number))
    return MIN(trailing_zeros(number), MOST_ZEROS);
  LLVMOpcode opcode = value_opcode(value);
  if (!depth-- || !opcode)
    return 0;
  if (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMOr || opcode == LLVMPHI ||
      opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMSelect)
    return fewest_zeros(value, opcode == LLVMSelect, depth);
  if (!LLVMIsABinaryOperator(value) || !value_as_signed(LLVMGetOperand(value, 1), &number))
    return 0;
  int64_t zeros = known_zeros(LLVMGetOperand(value, 0), depth);
  if (opcode == LLVMAShr && value_opcode(LLVMGetOperand(value, 0)) == LLVMShl &&
      value_as_signed(LLVMGetOperand(LLVMGetOperand(value, 0), 1), &zeros))
    zeros = (zeros & 63) - (number & 63); // how instcombine extends and scales at once
  else if (opcode == LLVMShl)
    zeros += number & 63;
  else if (opcode == LLVMMul)
    zeros += trailing_zeros(number);
  else if (opcode == LLVMAnd)
    zeros = MAX(zeros, trailing_zeros(number));
  else
    return 0;
  return (uint32_t)MAX(0, MIN(zeros, MOST_ZEROS));
}

typedef struct {
  const LlvmUnit *unit;
  int64_t grain;
  LinearSum sum;
} Splitter;

static int64_t wrapping_product(int64_t left, int64_t right) {
  return signed_value((uint64_t)left * (uint64_t)right, OFFSET_WIDTH);
}

static uint32_t term_width(Term term) { return LLVMGetIntTypeWidth(LLVMTypeOf(term.value)); }

static bool term_as_constant(Term term, int64_t *number) {
  if (!value_as_signed(term.value, number))
    return false;
  if (!term.is_signed)
    *number = (int64_t)LLVMConstIntGetZExtValue(term.value);
  return true;
}

static Term operand_term(Term term, unsigned index, int64_t factor) {
  term.value = LLVMGetOperand(term.value, index);
  term.scale = wrapping_product(term.scale, factor);
  return term;
}

// Whether extending the operands gives the same as extending the result.
static bool distributes(Term term) {
  if (value_opcode(term.value) == LLVMOr)
    return LLVMGetIsDisjoint(term.value);
  return term_width(term) == 64 ||
         (term.is_signed ? LLVMGetNSW(term.value) : LLVMGetNUW(term.value));
}

static void add_term(Splitter *splitter, Term term, uint32_t depth);

static bool split_term(Splitter *splitter, Term term, uint32_t depth) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(term.value);
  if (opcode == LLVMZExt || (opcode == LLVMSExt && (term.is_signed || term_width(term) == 64))) {
    term.is_signed = opcode == LLVMSExt || LLVMGetNNeg(term.value);
    add_term(splitter, operand_term(term, 0, 1), depth);
    return true;
  }
  if ((opcode == LLVMAdd || opcode == LLVMOr || opcode == LLVMSub) && distributes(term)) {
    add_term(splitter, operand_term(term, 0, 1), depth);
    add_term(splitter, operand_term(term, 1, opcode == LLVMSub ? -1 : 1), depth);
    return true;
  }
  int64_t number;
  if ((opcode != LLVMMul && opcode != LLVMShl) || !distributes(term) ||
      !term_as_constant(operand_term(term, 1, 1), &number) ||
      (opcode == LLVMShl && (uint64_t)number > MOST_ZEROS))
    return false;
  add_term(splitter, operand_term(term, 0, opcode == LLVMShl ? INT64_C(1) << number : number),
           depth);
  return true;
}

static void add_term(Splitter *splitter, Term term, uint32_t depth) {
  int64_t number;
  if (term_as_constant(term, &number)) {
    splitter->sum.constant += wrapping_product(number, term.scale);
    return;
  }
  if (!term.scale)
    return;
  if (term.scale % splitter->grain) {
    if (depth && split_term(splitter, term, depth - 1))
      return;
    uint32_t missing = trailing_zeros(splitter->grain / common_unit(splitter->grain, term.scale));
    uint32_t zeros = known_zeros(term.value, SEARCH_DEPTH);
    term.shift = MIN(MIN(missing, zeros), term_width(term) - 1);
    term.scale *= INT64_C(1) << term.shift;
  }
  PUSH(splitter->unit->scratch, &splitter->sum.terms, term);
}

LinearSum address_sum(const LlvmUnit *unit, LLVMValueRef element_pointer, int64_t grain) {
  Splitter splitter = {.unit = unit, .grain = grain};
  LLVMTypeRef type = LLVMGetGEPSourceElementType(element_pointer);
  for (int operand = 1; operand < LLVMGetNumOperands(element_pointer); operand++) {
    LLVMValueRef index = LLVMGetOperand(element_pointer, operand);
    if (operand > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      uint64_t offset = 0;
      type = member_type(unit, type, (uint32_t)LLVMConstIntGetZExtValue(index), &offset);
      splitter.sum.constant += (int64_t)offset;
      continue;
    }
    if (operand > 1)
      type = LLVMGetElementType(type);
    int64_t size = (int64_t)LLVMABISizeOfType(unit->layout, type);
    add_term(&splitter, (Term){.value = index, .is_signed = true, .scale = size}, SEARCH_DEPTH);
  }
  return splitter.sum;
}

LinearSum length_sum(const LlvmUnit *unit, LLVMValueRef length, int64_t grain) {
  Splitter splitter = {.unit = unit, .grain = grain};
  add_term(&splitter, (Term){.value = length, .scale = 1}, SEARCH_DEPTH);
  return splitter.sum;
}
