#include "front/llvm_vectors.h"

#include "front/llvm_edit.h"
#include "front/llvm_values.h"
#include "ir/compose.h"

static bool is_vector(LLVMValueRef value) {
  return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind;
}

// Lanes combine by an operator, or else the one that wins a comparison is kept.
typedef struct {
  const char *prefix;
  LLVMOpcode opcode;
  LLVMIntPredicate wins;
} Reduction;

static const Reduction reductions[] = {
    {"llvm.vector.reduce.add.", LLVMAdd, 0},     {"llvm.vector.reduce.mul.", LLVMMul, 0},
    {"llvm.vector.reduce.and.", LLVMAnd, 0},     {"llvm.vector.reduce.or.", LLVMOr, 0},
    {"llvm.vector.reduce.xor.", LLVMXor, 0},     {"llvm.vector.reduce.fadd.", LLVMFAdd, 0},
    {"llvm.vector.reduce.fmul.", LLVMFMul, 0},   {"llvm.vector.reduce.smin.", 0, LLVMIntSLT},
    {"llvm.vector.reduce.smax.", 0, LLVMIntSGT}, {"llvm.vector.reduce.umin.", 0, LLVMIntULT},
    {"llvm.vector.reduce.umax.", 0, LLVMIntUGT},
};

// A reduction of floats has a first operand to start from.
static void expand_reduction(const LlvmUnit *unit, const Reduction *reduction, LLVMValueRef call) {
  LLVMBuilderRef builder = unit->builder;
  position_before(unit, call);
  unsigned last = LLVMGetNumArgOperands(call) - 1;
  LLVMValueRef vector = LLVMGetOperand(call, last), total = last ? LLVMGetOperand(call, 0) : NULL;
  for (unsigned index = 0; index < LLVMGetVectorSize(LLVMTypeOf(vector)); index++) {
    LLVMValueRef lane = LLVMBuildExtractElement(
        builder, vector, LLVMConstInt(LLVMInt32TypeInContext(unit->context), index, false), "");
    if (total && reduction->opcode)
      lane = LLVMBuildBinOp(builder, reduction->opcode, total, lane, "");
    else if (total)
      lane = LLVMBuildSelect(builder, LLVMBuildICmp(builder, reduction->wins, total, lane, ""),
                             total, lane, "");
    total = lane;
  }
  replace_instruction(call, total);
}

void scalarize_vectors(const LlvmUnit *unit) {
  FOR_EACH_FUNCTION (function, unit->module)
    for (size_t row = 0; row < COUNT_OF(reductions); row++) {
      if (!name_starts_with(function, reductions[row].prefix))
        continue;
      ValueVector calls = calls_of(unit, function);
      FOR_EACH (call, calls)
        expand_reduction(unit, &reductions[row], *call);
    }
  run_passes(unit, "function(scalarizer)");
}

bool works_on_lanes(LLVMValueRef instruction) {
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMBitCast:
  case LLVMFreeze:
  case LLVMExtractValue:
  case LLVMInsertValue:
    return false;
  case LLVMSelect:
    return is_vector(LLVMGetOperand(instruction, 0));
  default:
    return is_vector(instruction) ||
           (LLVMGetNumOperands(instruction) && is_vector(LLVMGetOperand(instruction, 0)));
  }
}

static void add_lanes(Lowering *lowering, NodeVector *lanes, LLVMValueRef vector) {
  LLVMTypeRef type = LLVMTypeOf(vector);
  uint32_t width = type_width(lowering->unit, LLVMGetElementType(type));
  for (uint32_t index = 0; index < LLVMGetVectorSize(type); index++) {
    LLVMValueRef constant = LLVMIsAConstant(vector) ? LLVMGetAggregateElement(vector, index) : NULL;
    PUSH(lowering->unit->scratch, lanes,
         constant
             ? integer_of(lowering, constant)
             : build_slice(lowering->builder, integer_of(lowering, vector), index * width, width));
  }
}

static NodeId lane_of_result(Lowering *lowering, LLVMValueRef instruction, NodeVector lanes,
                             uint32_t index) {
  Builder *builder = lowering->builder;
  if (LLVMIsAShuffleVectorInst(instruction)) {
    int chosen = LLVMGetMaskValue(instruction, index);
    return lanes.items[chosen < 0 ? 0 : chosen];
  }
  NodeId is_chosen =
      build_immediate(builder, OP_EQUAL, integer_operand(lowering, instruction, 2), index);
  NodeId inserted = integer_operand(lowering, instruction, 1);
  if (node_is_constant(builder->graph, is_chosen))
    return node_is_value(builder->graph, is_chosen, 1) ? inserted : lanes.items[index];
  return build_select(builder, is_chosen, inserted, lanes.items[index]);
}

NodeId compute_lanes(Lowering *lowering, LLVMValueRef instruction) {
  bool moves_lanes = LLVMIsAExtractElementInst(instruction) ||
                     LLVMIsAInsertElementInst(instruction) || LLVMIsAShuffleVectorInst(instruction);
  if (!moves_lanes || LLVMGetTypeKind(LLVMGetElementType(
                          LLVMTypeOf(LLVMGetOperand(instruction, 0)))) == LLVMPointerTypeKind)
    refuse_value(lowering, instruction);
  NodeVector lanes = {0};
  add_lanes(lowering, &lanes, LLVMGetOperand(instruction, 0));
  if (LLVMIsAExtractElementInst(instruction))
    return build_indexed(lowering->builder, lanes.items, lanes.count,
                         integer_operand(lowering, instruction, 1));
  if (LLVMIsAShuffleVectorInst(instruction))
    add_lanes(lowering, &lanes, LLVMGetOperand(instruction, 1));
  NodeId whole = lane_of_result(lowering, instruction, lanes, 0);
  for (uint32_t index = 1; index < LLVMGetVectorSize(LLVMTypeOf(instruction)); index++)
    whole =
        build_concat(lowering->builder, lane_of_result(lowering, instruction, lanes, index), whole);
  return whole;
}
