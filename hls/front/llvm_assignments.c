#include "front/llvm_assignments.h"

#include "front/llvm_edit.h"
#include "support/text.h"

#include <string.h>

// The variable's name follows. Its arguments are the value, and whether the variable is signed.
#define MARKER "weft.assign."

static bool is_store_to(Use use) { return LLVMIsAStoreInst(use.user) && use.operand == 1; }

static void mark_variable(LlvmUnit *unit, LLVMValueRef declaration, LLVMValueRef slot) {
  const char *name = described_variable(unit, declaration).name;
  UseVector uses = uses_of(unit, slot);
  FOR_EACH (use, uses)
    if (!name || (!is_store_to(*use) && !LLVMIsALoadInst(use->user)))
      return;
  LLVMValueRef is_signed = LLVMConstInt(LLVMInt1TypeInContext(unit->context),
                                        described_type(unit, declaration, false).is_signed, false);
  FOR_EACH (use, uses) {
    LLVMValueRef arguments[] = {LLVMGetOperand(use->user, 0), is_signed};
    if (!is_store_to(*use) || LLVMIsAArgument(arguments[0]))
      continue;
    LLVMTypeRef types[] = {LLVMTypeOf(arguments[0]), LLVMTypeOf(is_signed)};
    LLVMTypeRef type = LLVMFunctionType(types[0], types, COUNT_OF(types), false);
    LLVMValueRef marker =
        declare_function(unit, text_format(unit->scratch, MARKER "%s", name), type);
    position_before(unit, use->user);
    LLVMSetOperand(use->user, 0,
                   LLVMBuildCall2(unit->builder, type, marker, arguments, COUNT_OF(types), ""));
  }
}

void mark_assignments(LlvmUnit *unit) {
  show_debug_records(unit, true);
  FOR_EACH_FUNCTION (function, unit->module)
    FOR_EACH_INSTRUCTION (instruction, function) {
      LLVMValueRef slot = described_value(instruction);
      if (slot && LLVMIsAAllocaInst(slot) && is_call_to(instruction, "llvm.dbg.declare"))
        mark_variable(unit, instruction, slot);
    }
  show_debug_records(unit, false);
}

MarkedAssignment marked_assignment(LLVMValueRef instruction) {
  if (!is_call_to(instruction, MARKER))
    return (MarkedAssignment){0};
  return (MarkedAssignment){value_name(called_function(instruction)) + strlen(MARKER),
                            LLVMGetOperand(instruction, 0),
                            !LLVMIsNull(LLVMGetOperand(instruction, 1))};
}
