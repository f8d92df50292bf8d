#include "front/llvm_recursion_depth.h"

#include "support/number.h"
#include "support/text.h"

enum { DEEPEST_PROOF = 4096, DEEPEST_EXPRESSION = 32, EFFORT = 1000000 };

#define UNPROVEN UINT32_MAX

typedef struct {
  const LlvmUnit *unit;
  StringMap depths; // from a function and its arguments; UNPROVEN while it is being followed
  int64_t effort_left;
} Prover;

// One call under way. An argument is NULL unless it is a known integer.
typedef struct {
  LLVMValueRef function;
  LLVMValueRef *arguments;
} Activation;

// LLVM's builder folds operations on constants, and builds nothing for them.
static LLVMValueRef fold(LLVMBuilderRef builder, LLVMValueRef value, const LLVMValueRef *operands) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
  if (opcode == LLVMICmp)
    return LLVMBuildICmp(builder, LLVMGetICmpPredicate(value), operands[0], operands[1], "");
  if (opcode == LLVMSelect)
    return operands[LLVMIsNull(operands[0]) ? 2 : 1];
  if (LLVMIsACastInst(value))
    return LLVMBuildCast(builder, opcode, operands[0], LLVMTypeOf(value), "");
  return LLVMBuildBinOp(builder, opcode, operands[0], operands[1], "");
}

static LLVMValueRef known_value(Prover *prover, Activation call, LLVMValueRef value,
                                uint32_t depth) {
  for (unsigned index = 0; LLVMIsAArgument(value); index++)
    if (LLVMGetParam(call.function, index) == value)
      return call.arguments[index];
  if (!LLVMIsABinaryOperator(value) && !LLVMIsAICmpInst(value) && !LLVMIsASelectInst(value) &&
      !LLVMIsACastInst(value))
    return LLVMIsAConstantInt(value);
  if (depth == DEEPEST_EXPRESSION || --prover->effort_left < 0 ||
      !type_is_integer(LLVMTypeOf(value)))
    return NULL;
  LLVMValueRef operands[3] = {0};
  for (int index = 0; index < LLVMGetNumOperands(value); index++) {
    operands[index] = known_value(prover, call, LLVMGetOperand(value, index), depth + 1);
    if (!operands[index])
      return NULL;
  }
  return LLVMIsAConstantInt(fold(prover->unit->builder, value, operands));
}

// The one successor that is known to be taken, or NULL.
static LLVMBasicBlockRef known_successor(Prover *prover, Activation call, LLVMValueRef branch) {
  bool is_switch = LLVMIsASwitchInst(branch);
  if (!is_switch && !is_conditional_branch(branch))
    return NULL;
  LLVMValueRef value = known_value(prover, call, LLVMGetOperand(branch, 0), 0);
  if (!value || !is_switch)
    return value ? LLVMGetSuccessor(branch, LLVMIsNull(value)) : NULL;
  for (unsigned index = 1; index < LLVMGetNumSuccessors(branch); index++)
    if (LLVMGetOperand(branch, 2 * index) == value)
      return LLVMGetSuccessor(branch, index);
  return LLVMGetSuccessor(branch, 0);
}

static ValueVector reachable_calls(Prover *prover, Activation call) {
  Arena *scratch = prover->unit->scratch;
  ValueVector calls = {0};
  Map is_seen = {0};
  VECTOR(LLVMBasicBlockRef) pending = {0};
  PUSH(scratch, &pending, LLVMGetEntryBasicBlock(call.function));
  while (pending.count) {
    LLVMBasicBlockRef block = POP(&pending);
    if ((*map_slot(scratch, &is_seen, address_key(block)))++)
      continue;
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;
         instruction = LLVMGetNextInstruction(instruction), prover->effort_left--)
      if (called_function(instruction) && !LLVMIsDeclaration(called_function(instruction)))
        PUSH(scratch, &calls, instruction);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    LLVMBasicBlockRef known = known_successor(prover, call, branch);
    for (unsigned index = 0; index < LLVMGetNumSuccessors(branch); index++)
      PUSH(scratch, &pending, known ? known : LLVMGetSuccessor(branch, index));
  }
  return calls;
}

// Counts the activation itself.
static uint32_t depth_from(Prover *prover, Activation call, uint32_t level) {
  Arena *scratch = prover->unit->scratch;
  const char *key = text_format(scratch, "%p", (void *)call.function);
  for (unsigned index = 0; index < LLVMCountParams(call.function); index++)
    key = text_format(scratch, "%s %p", key, (void *)call.arguments[index]);
  uint32_t depth = string_map_get(&prover->depths, key);
  if (depth || level > DEEPEST_PROOF || prover->effort_left < 0)
    return depth ? depth : UNPROVEN;
  *string_map_slot(scratch, &prover->depths, key) = UNPROVEN;
  ValueVector calls = reachable_calls(prover, call);
  FOR_EACH (site, calls) {
    Activation callee = {called_function(*site),
                         NEW_ARRAY(scratch, LLVMValueRef, LLVMGetNumArgOperands(*site))};
    if (LLVMGetCalledFunctionType(*site) != LLVMGlobalGetValueType(callee.function))
      return UNPROVEN;
    for (unsigned index = 0; index < LLVMGetNumArgOperands(*site); index++)
      callee.arguments[index] = known_value(prover, call, LLVMGetOperand(*site, index), 0);
    uint32_t below = depth_from(prover, callee, level + 1);
    if (below == UNPROVEN)
      return UNPROVEN;
    depth = MAX(depth, below);
  }
  return *string_map_slot(scratch, &prover->depths, key) = depth + 1;
}

uint32_t bound_call_depth(const LlvmUnit *unit) {
  Prover prover = {.unit = unit, .effort_left = EFFORT};
  Activation top = {unit->top, NEW_ARRAY(unit->scratch, LLVMValueRef, LLVMCountParams(unit->top))};
  uint32_t depth = depth_from(&prover, top, 0);
  return depth == UNPROVEN ? 0 : depth;
}
