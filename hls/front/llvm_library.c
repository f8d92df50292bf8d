#include "front/llvm_library.h"

#include "front/llvm_edit.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#define EXIT_MARKER "weft.exit"

// Each builds what stands for a call and returns the call's value, or NULL if it has none to give.
typedef LLVMValueRef Replacement(const LlvmUnit *unit, LLVMValueRef call);

static LLVMValueRef replace_copy(const LlvmUnit *unit, LLVMValueRef call) {
  LLVMBuildMemCpy(unit->builder, LLVMGetOperand(call, 0), 1, LLVMGetOperand(call, 1), 1,
                  LLVMGetOperand(call, 2));
  return LLVMGetOperand(call, 0);
}

static LLVMValueRef replace_move(const LlvmUnit *unit, LLVMValueRef call) {
  LLVMBuildMemMove(unit->builder, LLVMGetOperand(call, 0), 1, LLVMGetOperand(call, 1), 1,
                   LLVMGetOperand(call, 2));
  return LLVMGetOperand(call, 0);
}

static LLVMValueRef replace_fill(const LlvmUnit *unit, LLVMValueRef call) {
  LLVMValueRef byte = LLVMBuildIntCast2(unit->builder, LLVMGetOperand(call, 1),
                                        LLVMInt8TypeInContext(unit->context), false, "");
  LLVMBuildMemSet(unit->builder, LLVMGetOperand(call, 0), byte, LLVMGetOperand(call, 2), 1);
  return LLVMGetOperand(call, 0);
}

static LLVMValueRef replace_absolute(const LlvmUnit *unit, LLVMValueRef call) {
  LLVMValueRef arguments[] = {LLVMGetOperand(call, 0),
                              LLVMConstNull(LLVMInt1TypeInContext(unit->context))};
  return build_call(unit, declare_intrinsic(unit, "llvm.abs", LLVMTypeOf(arguments[0])), arguments);
}

// A function that ends in `unreachable`, so that inlining it cuts off whatever follows the call.
static LLVMValueRef stopping_function(const LlvmUnit *unit) {
  const char *name = "weft.stop";
  LLVMValueRef function = LLVMGetNamedFunction(unit->module, name);
  if (function)
    return function;
  LLVMTypeRef status = LLVMInt32TypeInContext(unit->context);
  LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(unit->context), &status, 1, false);
  function = LLVMAddFunction(unit->module, name, type);
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(unit->context);
  LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(unit->context, function, ""));
  LLVMValueRef argument = LLVMGetParam(function, 0);
  LLVMBuildCall2(builder, type, LLVMAddFunction(unit->module, EXIT_MARKER, type), &argument, 1, "");
  LLVMBuildUnreachable(builder);
  LLVMDisposeBuilder(builder);
  return function;
}

static LLVMValueRef replace_exit(const LlvmUnit *unit, LLVMValueRef call) {
  LLVMTypeRef type = LLVMInt32TypeInContext(unit->context);
  LLVMValueRef status = LLVMConstNull(type);
  if (LLVMGetNumArgOperands(call))
    status = LLVMBuildIntCast2(unit->builder, LLVMGetOperand(call, 0), type, true, "");
  build_call(unit, stopping_function(unit), &status);
  return NULL;
}

// Takes away the branches to a failed assertion, so that nothing needs its condition.
static LLVMValueRef bypass_failure(const LlvmUnit *unit, LLVMValueRef call) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(call);
  if (LLVMIsAPHINode(LLVMGetFirstInstruction(block))) // an optimiser has merged several
    return NULL;
  UseVector uses = uses_of(unit, LLVMBasicBlockAsValue(block));
  FOR_EACH (use, uses) {
    LLVMValueRef branch = use->user;
    if (!is_conditional_branch(branch) ||
        LLVMGetSuccessor(branch, 0) == LLVMGetSuccessor(branch, 1))
      continue;
    position_before(unit, branch);
    LLVMBuildBr(unit->builder, LLVMGetSuccessor(branch, LLVMGetSuccessor(branch, 0) == block));
    LLVMInstructionEraseFromParent(branch);
  }
  return NULL;
}

static LLVMValueRef replace_with_operand(const LlvmUnit *unit, LLVMValueRef call) {
  (void)unit;
  return LLVMGetOperand(call, 0);
}

typedef struct {
  const char *name;
  const char *arguments;    // 'p' for a pointer and 'i' for an integer; NULL for any
  Replacement *replacement; // NULL to drop the call
} LibraryFunction;

static const LibraryFunction library[] = {
    {"memcpy", "ppi", replace_copy},
    {"memmove", "ppi", replace_move},
    {"memset", "pii", replace_fill},
    {"abs", "i", replace_absolute},
    {"labs", "i", replace_absolute},
    {"llabs", "i", replace_absolute},
    {"imaxabs", "i", replace_absolute},
    {"exit", "i", replace_exit},
    {"_Exit", "i", replace_exit},
    {"abort", "", replace_exit},
    {"printf", NULL, NULL},
    {"fprintf", NULL, NULL},
    {"puts", NULL, NULL},
    {"fputs", NULL, NULL},
    {"putchar", NULL, NULL},
    {"putc", NULL, NULL},
    {"fputc", NULL, NULL},
    {"fflush", NULL, NULL},
    {"fwrite", NULL, NULL},
    {"perror", NULL, NULL},
    {"__printf_chk", NULL, NULL},
    {"__fprintf_chk", NULL, NULL},
    {"__assert_fail", NULL, bypass_failure},
    {"llvm.trap", "", replace_exit},
    {"llvm.debugtrap", NULL, NULL},
    {"llvm.sideeffect", NULL, NULL},
    {"llvm.donothing", NULL, NULL},
    {"llvm.invariant.start.p0", NULL, NULL},
    {"llvm.ptr.annotation.p0.p0", NULL, replace_with_operand},
};

static bool has_arguments(LLVMValueRef call, const char *kinds) {
  if (LLVMGetNumArgOperands(call) != strlen(kinds))
    return false;
  for (uint32_t index = 0; kinds[index]; index++) {
    LLVMValueRef argument = LLVMGetOperand(call, index);
    if (kinds[index] == 'p' ? !value_is_pointer(argument) : !type_is_integer(LLVMTypeOf(argument)))
      return false;
  }
  return true;
}

// A call that cannot be replaced stays, and is refused later unless it turns out to be dead.
static void replace_call(const LlvmUnit *unit, const LibraryFunction *function, LLVMValueRef call) {
  if (function->arguments && !has_arguments(call, function->arguments))
    return;
  position_before(unit, call);
  LLVMValueRef result = function->replacement ? function->replacement(unit, call) : NULL;
  if (result && LLVMTypeOf(result) == LLVMTypeOf(call))
    LLVMReplaceAllUsesWith(call, result);
  if (!LLVMGetFirstUse(call))
    LLVMInstructionEraseFromParent(call);
}

// Assembly without instructions or results only holds back a processor's compiler.
static void drop_barriers(LLVMValueRef function) {
  for (LLVMValueRef call = first_instruction(function), next; call; call = next) {
    next = next_instruction(call);
    size_t length = 1;
    if (LLVMIsACallInst(call) && LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
      LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &length);
    if (!length && !LLVMGetFirstUse(call))
      LLVMInstructionEraseFromParent(call);
  }
}

void replace_library_calls(const LlvmUnit *unit) {
  FOR_EACH_FUNCTION (function, unit->module)
    drop_barriers(function);
  for (size_t index = 0; index < COUNT_OF(library); index++) {
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, library[index].name);
    if (!function || !LLVMIsDeclaration(function))
      continue;
    ValueVector calls = calls_of(unit, function);
    FOR_EACH (call, calls)
      replace_call(unit, &library[index], *call);
  }
}

void replace_exits(const LlvmUnit *unit) {
  LLVMValueRef marker = LLVMGetNamedFunction(unit->module, EXIT_MARKER);
  ValueVector calls = marker ? calls_of(unit, marker) : (ValueVector){0};
  LLVMTypeRef result = result_type(unit->top);
  FOR_EACH (call, calls) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(*call);
    if (LLVMGetBasicBlockParent(block) != unit->top)
      continue;
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(block));
    LLVMPositionBuilderAtEnd(unit->builder, block);
    LLVMSetCurrentDebugLocation2(unit->builder, LLVMInstructionGetDebugLoc(*call));
    if (type_is_integer(result))
      LLVMBuildRet(unit->builder,
                   LLVMBuildIntCast2(unit->builder, LLVMGetOperand(*call, 0), result, true, ""));
    else
      LLVMBuildRetVoid(unit->builder);
    LLVMInstructionEraseFromParent(*call);
  }
}
