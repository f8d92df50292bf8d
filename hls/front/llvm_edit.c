#include "front/llvm_edit.h"

#include "support/text.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

void position_before(const LlvmUnit *unit, LLVMValueRef instruction) {
  LLVMPositionBuilderBefore(unit->builder, instruction);
  LLVMSetCurrentDebugLocation2(unit->builder, LLVMInstructionGetDebugLoc(instruction));
}

LLVMValueRef first_computation(LLVMBasicBlockRef block) {
  LLVMValueRef instruction = LLVMGetFirstInstruction(block);
  while (LLVMIsAPHINode(instruction) || LLVMIsAAllocaInst(instruction))
    instruction = LLVMGetNextInstruction(instruction);
  return instruction;
}

LLVMBasicBlockRef only_successor(LLVMBasicBlockRef block) {
  LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
  return LLVMGetNumSuccessors(terminator) == 1 ? LLVMGetSuccessor(terminator, 0) : NULL;
}

LLVMValueRef add_local(const LlvmUnit *unit, LLVMTypeRef type, const char *name) {
  position_before(unit, first_instruction(unit->top));
  return LLVMBuildAlloca(unit->builder, type, name);
}

LLVMValueRef load_local(const LlvmUnit *unit, LLVMValueRef local) {
  return LLVMBuildLoad2(unit->builder, LLVMGetAllocatedType(local), local, "");
}

void move_instruction(const LlvmUnit *unit, LLVMValueRef instruction) {
  const char *name = value_name(instruction);
  name = text_copy(unit->scratch, name, strlen(name));
  LLVMSetCurrentDebugLocation2(unit->builder, LLVMInstructionGetDebugLoc(instruction));
  LLVMInstructionRemoveFromParent(instruction);
  LLVMInsertIntoBuilderWithName(unit->builder, instruction, name);
}

// The old block keeps the terminator, because the C API cannot change the blocks that phis name.
void split_block_after(const LlvmUnit *unit, LLVMValueRef instruction) {
  LLVMBasicBlockRef tail = LLVMGetInstructionParent(instruction);
  LLVMBasicBlockRef head = LLVMInsertBasicBlockInContext(unit->context, tail, "");
  UseVector entries = uses_of(unit, LLVMBasicBlockAsValue(tail));
  FOR_EACH (entry, entries)
    LLVMSetOperand(entry->user, entry->operand, LLVMBasicBlockAsValue(head));
  LLVMPositionBuilderAtEnd(unit->builder, head);
  while (LLVMGetInstructionParent(instruction) == tail)
    move_instruction(unit, LLVMGetFirstInstruction(tail));
  LLVMBuildBr(unit->builder, tail);
}

UseVector uses_of(const LlvmUnit *unit, LLVMValueRef value) {
  UseVector uses = {0};
  FOR_EACH_USE (use, value) {
    Use found = {LLVMGetUser(use), 0};
    while (LLVMGetOperandUse(found.user, found.operand) != use)
      found.operand++;
    PUSH(unit->scratch, &uses, found);
  }
  return uses;
}

LLVMValueRef use_place(Use use) {
  return LLVMIsAPHINode(use.user)
             ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(use.user, use.operand))
             : use.user;
}

void replace_use(Use use, LLVMValueRef value) {
  LLVMSetOperand(use.user, use.operand, value);
  for (unsigned edge = 0; LLVMIsAPHINode(use.user) && edge < LLVMCountIncoming(use.user); edge++)
    if (LLVMGetIncomingBlock(use.user, edge) == LLVMGetIncomingBlock(use.user, use.operand))
      LLVMSetOperand(use.user, edge, value);
}

LLVMValueRef declare_function(const LlvmUnit *unit, const char *name, LLVMTypeRef type) {
  LLVMValueRef function = LLVMGetNamedFunction(unit->module, name);
  return function ? function : LLVMAddFunction(unit->module, name, type);
}

LLVMValueRef build_call(const LlvmUnit *unit, LLVMValueRef function, LLVMValueRef *arguments) {
  return LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(function), function, arguments,
                        LLVMCountParams(function), "");
}

void replace_instruction(LLVMValueRef instruction, LLVMValueRef value) {
  LLVMReplaceAllUsesWith(instruction, value);
  LLVMInstructionEraseFromParent(instruction);
}

LLVMValueRef declare_intrinsic(const LlvmUnit *unit, const char *name, LLVMTypeRef type) {
  return LLVMGetIntrinsicDeclaration(unit->module, LLVMLookupIntrinsicID(name, strlen(name)), &type,
                                     1);
}

void build_function_return(const LlvmUnit *unit, LLVMValueRef function, LLVMValueRef value) {
  if (type_is_void(result_type(function)))
    LLVMBuildRetVoid(unit->builder);
  else
    LLVMBuildRet(unit->builder, value);
}

void begin_function_body(const LlvmUnit *unit, LLVMValueRef function) {
  LLVMPositionBuilderAtEnd(unit->builder,
                           LLVMAppendBasicBlockInContext(unit->context, function, ""));
  LLVMSetCurrentDebugLocation2(unit->builder, NULL);
}

void run_passes(const LlvmUnit *unit, const char *passes) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error = LLVMRunPasses(unit->module, passes, NULL, options);
  if (error)
    fail_internal("LLVM's passes failed: %s", LLVMGetErrorMessage(error));
  LLVMDisposePassBuilderOptions(options);
}
