#include "front/llvm_values.h"

#include "front/llvm_intrinsics.h"
#include "front/llvm_pointers.h"

void refuse_value(const Lowering *lowering, LLVMValueRef value) {
  LLVMValueRef function = called_function(value);
  fail_at(lowering->builder->location, "%s is not supported\nwrite this in plain integer C",
          function ? value_name(function) : "this operation");
}

NodeId splice_bits(Builder *builder, NodeId whole, uint32_t low, NodeId part) {
  uint32_t width = node_width(builder->graph, whole), high = low + node_width(builder->graph, part);
  if (low)
    part = build_concat(builder, part, build_slice(builder, whole, 0, low));
  if (high < width)
    part = build_concat(builder, build_slice(builder, whole, high, width - high), part);
  return part;
}

NodeId compare_integers(Builder *builder, LLVMIntPredicate predicate, NodeId left, NodeId right) {
  static const struct {
    Opcode opcode;
    bool is_swapped;
  } comparisons[] = {
      [LLVMIntEQ] = {OP_EQUAL, false},
      [LLVMIntNE] = {OP_NOT_EQUAL, false},
      [LLVMIntULT] = {OP_LESS, false},
      [LLVMIntUGT] = {OP_LESS, true},
      [LLVMIntULE] = {OP_LESS_EQUAL, false},
      [LLVMIntUGE] = {OP_LESS_EQUAL, true},
      [LLVMIntSLT] = {OP_SIGNED_LESS, false},
      [LLVMIntSGT] = {OP_SIGNED_LESS, true},
      [LLVMIntSLE] = {OP_SIGNED_LESS_EQUAL, false},
      [LLVMIntSGE] = {OP_SIGNED_LESS_EQUAL, true},
  };
  bool is_swapped = comparisons[predicate].is_swapped;
  return build_binary(builder, comparisons[predicate].opcode, is_swapped ? right : left,
                      is_swapped ? left : right);
}

void define_integer(Lowering *lowering, LLVMValueRef value, NodeId node) {
  *map_slot(lowering->unit->scratch, &lowering->nodes, address_key(value)) = node;
}

NodeId stored_form_of(Lowering *lowering, LLVMValueRef value) {
  return value_is_pointer(value) ? pointer_address(lowering->builder, pointer_of(lowering, value))
                                 : integer_of(lowering, value);
}

static NodeId aggregate_constant(Lowering *lowering, LLVMValueRef constant) {
  LLVMTypeRef type = LLVMTypeOf(constant);
  NodeId whole = build_constant(lowering->builder, type_width(lowering->unit, type), 0);
  LLVMValueRef member;
  for (uint32_t index = 0; (member = LLVMGetAggregateElement(constant, index)); index++) {
    uint64_t offset = 0;
    if (type_width(lowering->unit, member_type(lowering->unit, type, index, &offset)))
      whole = splice_bits(lowering->builder, whole, 8 * offset, stored_form_of(lowering, member));
  }
  return whole;
}

LLVMValueRef float_as_integer(const LlvmUnit *unit, LLVMValueRef constant) {
  return LLVMConstBitCast(
      constant, LLVMIntTypeInContext(unit->context, type_width(unit, LLVMTypeOf(constant))));
}

NodeId integer_of(Lowering *lowering, LLVMValueRef value) {
  if (!LLVMIsAConstant(value)) {
    NodeId node = map_get(&lowering->nodes, address_key(value));
    ASSERT(node);
    return node;
  }
  const LlvmUnit *unit = lowering->unit;
  uint32_t width = type_width(unit, LLVMTypeOf(value));
  if (width > MAXIMUM_WIDTH)
    refuse_value(lowering, value);
  if (LLVMIsAConstantFP(value))
    value = float_as_integer(unit, value);
  if (LLVMIsAConstantInt(value))
    return build_bits(lowering->builder, integer_bits(value));
  if (LLVMIsNull(value) || LLVMIsUndef(value))
    return build_constant(lowering->builder, width, 0);
  return LLVMIsAConstantExpr(value) ? compute_integer(lowering, value)
                                    : aggregate_constant(lowering, value);
}

NodeId integer_operand(Lowering *lowering, LLVMValueRef user, unsigned index) {
  return integer_of(lowering, LLVMGetOperand(user, index));
}

// OP_CONSTANT for what is not a binary operation.
static Opcode binary_opcode(LLVMValueRef value) {
  static const Opcode opcodes[] = {
      [LLVMAdd] = OP_ADD,
      [LLVMSub] = OP_SUBTRACT,
      [LLVMMul] = OP_MULTIPLY,
      [LLVMUDiv] = OP_DIVIDE,
      [LLVMSDiv] = OP_SIGNED_DIVIDE,
      [LLVMURem] = OP_REMAINDER,
      [LLVMSRem] = OP_SIGNED_REMAINDER,
      [LLVMShl] = OP_SHIFT_LEFT,
      [LLVMLShr] = OP_SHIFT_RIGHT,
      [LLVMAShr] = OP_SIGNED_SHIFT_RIGHT,
      [LLVMAnd] = OP_AND,
      [LLVMOr] = OP_OR,
      [LLVMXor] = OP_XOR,
  };
  LLVMOpcode opcode = value_opcode(value);
  if (opcode == LLVMOr && LLVMGetIsDisjoint(value))
    return OP_ADD; // as it was written, most likely, and as subscripts are analysed
  return opcode < COUNT_OF(opcodes) ? opcodes[opcode] : OP_CONSTANT;
}

static NodeId compute_binary(Lowering *lowering, LLVMValueRef value, Opcode opcode) {
  LLVMValueRef first = LLVMGetOperand(value, 0), second = LLVMGetOperand(value, 1);
  if (opcode == OP_SUBTRACT && value_opcode(first) == LLVMPtrToInt &&
      value_opcode(second) == LLVMPtrToInt) {
    Pointer left = pointer_of(lowering, LLVMGetOperand(first, 0));
    Pointer right = pointer_of(lowering, LLVMGetOperand(second, 0));
    return build_resize(lowering->builder, pointer_difference(lowering->builder, left, right),
                        type_width(lowering->unit, LLVMTypeOf(value)), true);
  }
  NodeId left = integer_of(lowering, first), right = integer_of(lowering, second);
  if (opcode == OP_XOR && node_is_all_ones(lowering->builder->graph, right))
    return build_not(lowering->builder, left);
  return build_binary(lowering->builder, opcode, left, right);
}

static NodeId compute_comparison(Lowering *lowering, LLVMValueRef value) {
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(value);
  if (value_is_pointer(LLVMGetOperand(value, 0))) {
    Pointer left = pointer_of(lowering, LLVMGetOperand(value, 0));
    Pointer right = pointer_of(lowering, LLVMGetOperand(value, 1));
    return compare_pointers(lowering->builder, predicate, left, right);
  }
  NodeId left = integer_operand(lowering, value, 0), right = integer_operand(lowering, value, 1);
  return compare_integers(lowering->builder, predicate, left, right);
}

// The lowest bit of the member that an insertvalue or extractvalue names.
static uint32_t member_position(const LlvmUnit *unit, LLVMValueRef instruction) {
  LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
  uint64_t offset = 0;
  for (unsigned level = 0; level < LLVMGetNumIndices(instruction); level++)
    type = member_type(unit, type, LLVMGetIndices(instruction)[level], &offset);
  return 8 * (uint32_t)offset;
}

NodeId compute_integer(Lowering *lowering, LLVMValueRef value) {
  Builder *builder = lowering->builder;
  if (binary_opcode(value) != OP_CONSTANT)
    return compute_binary(lowering, value, binary_opcode(value));
  uint32_t width = type_width(lowering->unit, LLVMTypeOf(value));
  switch (value_opcode(value)) {
  case LLVMICmp:
    return compute_comparison(lowering, value);
  case LLVMTrunc:
  case LLVMFreeze:
  case LLVMBitCast:
  case LLVMPtrToInt:
  case LLVMIntToPtr:
    return build_resize(builder, stored_form_of(lowering, LLVMGetOperand(value, 0)), width, false);
  case LLVMSExt:
    return build_resize(builder, integer_operand(lowering, value, 0), width, true);
  case LLVMZExt: {
    // An index that is known not to be negative should match its other, signed, uses.
    NodeId operand = integer_operand(lowering, value, 0);
    return build_resize(builder, operand, width,
                        LLVMGetNNeg(value) && node_width(builder->graph, operand) == INDEX_WIDTH);
  }
  case LLVMSelect: {
    NodeId condition = integer_operand(lowering, value, 0);
    NodeId if_set = integer_operand(lowering, value, 1);
    return build_select(builder, condition, if_set, integer_operand(lowering, value, 2));
  }
  case LLVMExtractValue:
    return build_slice(builder, integer_operand(lowering, value, 0),
                       member_position(lowering->unit, value), width);
  case LLVMInsertValue: {
    NodeId whole = integer_operand(lowering, value, 0);
    return splice_bits(builder, whole, member_position(lowering->unit, value),
                       stored_form_of(lowering, LLVMGetOperand(value, 1)));
  }
  case LLVMFPToSI:
  case LLVMFPToUI:
  case LLVMSIToFP:
  case LLVMUIToFP:
    fail_at(builder->location, "floating point converts to and from integers of at most 128 bits\n"
                               "convert by way of __int128");
  case LLVMCall:
    return compute_intrinsic(lowering, value);
  default:
    refuse_value(lowering, value);
  }
}
