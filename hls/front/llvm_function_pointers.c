#include "front/llvm_function_pointers.h"

#include "front/llvm_edit.h"
#include "support/text.h"

static bool is_address_taken(const LlvmUnit *unit, LLVMValueRef function) {
  UseVector uses = uses_of(unit, function);
  FOR_EACH (use, uses)
    if (LLVMIsABlockAddress(use->user)) // for a computed goto, which is refused
      return false;
  return uses.count > calls_of(unit, function).count;
}

static bool fits(LLVMValueRef function, LLVMValueRef call) {
  LLVMTypeRef type = LLVMGlobalGetValueType(function);
  if (LLVMCountParams(function) != LLVMGetNumArgOperands(call) ||
      (!type_is_void(LLVMTypeOf(call)) && LLVMGetReturnType(type) != LLVMTypeOf(call)))
    return false;
  for (unsigned index = 0; index < LLVMCountParams(function); index++)
    if (LLVMTypeOf(LLVMGetParam(function, index)) != LLVMTypeOf(LLVMGetOperand(call, index)))
      return false;
  return true;
}

// A function of the call's arguments and then the pointer. Inlining it splits the caller's block.
static LLVMValueRef build_dispatcher(const LlvmUnit *unit, LLVMValueRef call, ValueVector callees) {
  LLVMBuilderRef builder = unit->builder;
  unsigned count = LLVMGetNumArgOperands(call) + 1;
  LLVMTypeRef *types = NEW_ARRAY(unit->scratch, LLVMTypeRef, count);
  for (unsigned index = 0; index < count; index++)
    types[index] = LLVMTypeOf(LLVMGetOperand(call, index));
  LLVMValueRef dispatcher = LLVMAddFunction(
      unit->module, "weft.dispatch", LLVMFunctionType(LLVMTypeOf(call), types, count, false));
  LLVMSetLinkage(dispatcher, LLVMInternalLinkage);
  LLVMValueRef *arguments = NEW_ARRAY(unit->scratch, LLVMValueRef, count);
  LLVMGetParams(dispatcher, arguments);
  LLVMSetCurrentDebugLocation2(builder, NULL);
  LLVMBasicBlockRef next = LLVMAppendBasicBlockInContext(unit->context, dispatcher, "");
  FOR_EACH (callee, callees) {
    LLVMPositionBuilderAtEnd(builder, next);
    if (callee != &LAST(callees)) {
      LLVMBasicBlockRef taken = LLVMAppendBasicBlockInContext(unit->context, dispatcher, "");
      next = LLVMAppendBasicBlockInContext(unit->context, dispatcher, "");
      LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntEQ, arguments[count - 1], *callee, ""),
                      taken, next);
      LLVMPositionBuilderAtEnd(builder, taken);
    }
    build_function_return(unit, dispatcher, build_call(unit, *callee, arguments));
  }
  return dispatcher;
}

// A call that no function fits stays, and is refused unless it turns out to be dead.
static void resolve_call(const LlvmUnit *unit, LLVMValueRef call, ValueVector candidates) {
  ValueVector callees = {0}, operands = {0};
  FOR_EACH (function, candidates)
    if (fits(*function, call))
      PUSH(unit->scratch, &callees, *function);
  if (!callees.count)
    return;
  LLVMValueRef dispatcher = build_dispatcher(unit, call, callees);
  for (int index = 0; index < LLVMGetNumOperands(call); index++)
    PUSH(unit->scratch, &operands, LLVMGetOperand(call, index));
  position_before(unit, call);
  replace_instruction(call, build_call(unit, dispatcher, operands.items));
}

// A variable stands for the function's address, so that the function can go once it is inlined.
static void replace_address(const LlvmUnit *unit, LLVMValueRef function) {
  LLVMTypeRef byte = LLVMInt8TypeInContext(unit->context);
  LLVMValueRef address = LLVMAddGlobal(
      unit->module, byte, text_format(unit->scratch, "address.%s", value_name(function)));
  LLVMSetInitializer(address, LLVMConstNull(byte));
  LLVMSetLinkage(address, LLVMInternalLinkage);
  ValueVector calls = calls_of(unit, function);
  LLVMReplaceAllUsesWith(function, address);
  FOR_EACH (call, calls)
    LLVMSetOperand(*call, LLVMGetNumOperands(*call) - 1, function);
}

void resolve_function_pointers(const LlvmUnit *unit) {
  ValueVector calls = {0}, candidates = {0};
  FOR_EACH_FUNCTION (function, unit->module)
    FOR_EACH_INSTRUCTION (instruction, function)
      if (LLVMIsACallInst(instruction) && !called_function(instruction) &&
          !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
        PUSH(unit->scratch, &calls, instruction);
  if (!calls.count)
    return;
  FOR_EACH_FUNCTION (function, unit->module)
    if (is_address_taken(unit, function))
      PUSH(unit->scratch, &candidates, function);
  FOR_EACH (call, calls)
    resolve_call(unit, *call, candidates);
  FOR_EACH (function, candidates)
    replace_address(unit, *function);
}
