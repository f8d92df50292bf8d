#include "front/llvm_check.h"

#include "front/llvm_arrays.h"
#include "front/llvm_debug.h"
#include "front/llvm_edit.h"
#include "front/llvm_float.h"
#include "support/text.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#define MISSING_RETURN "weft.missing_return."

enum { MOST_ARRAY_DIMENSIONS = 64 };

static bool returns_without_store(const LlvmUnit *unit, LLVMValueRef function, LLVMValueRef slot) {
  Map is_closed = {0}; // blocks that store, or that have been visited
  FOR_EACH_USE (use, slot)
    if (!LLVMIsALoadInst(LLVMGetUser(use)))
      *map_slot(unit->scratch, &is_closed,
                address_key(LLVMGetInstructionParent(LLVMGetUser(use)))) = true;
  VECTOR(LLVMBasicBlockRef) pending = {0};
  PUSH(unit->scratch, &pending, LLVMGetEntryBasicBlock(function));
  while (pending.count) {
    LLVMBasicBlockRef block = POP(&pending);
    if (map_get(&is_closed, address_key(block)))
      continue;
    *map_slot(unit->scratch, &is_closed, address_key(block)) = true;
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    if (LLVMIsAReturnInst(terminator))
      return true;
    for (unsigned index = 0; index < LLVMGetNumSuccessors(terminator); index++)
      PUSH(unit->scratch, &pending, LLVMGetSuccessor(terminator, index));
  }
  return false;
}

// clang keeps the result in `retval` unless a lone `return` ends every path.
void mark_missing_return(LlvmUnit *unit, LLVMValueRef function) {
  LLVMValueRef slot = first_instruction(function);
  if (!LLVMIsAAllocaInst(slot) || strcmp(value_name(slot), "retval") != 0)
    return;
  LLVMTypeRef type = LLVMGetAllocatedType(slot);
  if (!returns_without_store(unit, function, slot))
    return;
  LLVMTypeRef signature = LLVMFunctionType(type, NULL, 0, false);
  const char *name = text_format(unit->scratch, "%s%s", MISSING_RETURN, value_name(function));
  LLVMValueRef marker = LLVMAddFunction(unit->module, name, signature);
  mark_as_pure(unit, marker);
  LLVMPositionBuilderBefore(unit->builder, first_computation(LLVMGetEntryBasicBlock(function)));
  LLVMSetCurrentDebugLocation2(
      unit->builder,
      LLVMInstructionGetDebugLoc(LLVMGetBasicBlockTerminator(LLVMGetLastBasicBlock(function))));
  LLVMBuildStore(unit->builder, LLVMBuildCall2(unit->builder, signature, marker, NULL, 0, ""),
                 slot);
}

static const char *type_fault(const LlvmUnit *unit, LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMVoidTypeKind:
  case LLVMLabelTypeKind:
  case LLVMMetadataTypeKind:
  case LLVMPointerTypeKind:
  case LLVMFloatTypeKind:
  case LLVMDoubleTypeKind:
    return NULL;
  case LLVMVectorTypeKind:
  case LLVMIntegerTypeKind:
  case LLVMStructTypeKind:
  case LLVMArrayTypeKind:
    if (LLVMSizeOfTypeInBits(unit->layout, type) <= MAXIMUM_WIDTH)
      return NULL;
    return text_format(unit->scratch,
                       "this value is wider than the limit of %d bits\nkeep it in an array",
                       MAXIMUM_WIDTH);
  default:
    return "this floating-point type is not supported\nuse float or double";
  }
}

static uint32_t count_dimensions(LLVMTypeRef type) {
  uint32_t count = 0;
  for (; LLVMGetTypeKind(type) == LLVMArrayTypeKind; type = LLVMGetElementType(type))
    count++;
  return count;
}

void check_large_types(LlvmUnit *unit) {
  FOR_EACH_FUNCTION (function, unit->module)
    FOR_EACH_INSTRUCTION (instruction, function) {
      LLVMTypeRef type = LLVMTypeOf(instruction);
      if (LLVMGetTypeKind(type) == LLVMVectorTypeKind && LLVMGetVectorSize(type) > MAXIMUM_WIDTH)
        fail_at(nearest_location(unit, instruction), "%s", type_fault(unit, type));
      if (LLVMIsAGetElementPtrInst(instruction) &&
          count_dimensions(LLVMGetGEPSourceElementType(instruction)) > MOST_ARRAY_DIMENSIONS)
        fail_at(nearest_location(unit, instruction),
                "this array has more than the limit of %d dimensions", MOST_ARRAY_DIMENSIONS);
    }
}

static bool is_one_of(const char *name, const char *const *names) {
  for (; *names; names++)
    if (!strcmp(name, *names))
      return true;
  return false;
}

static const char *undefined_call_fault(const LlvmUnit *unit, const char *name) {
  if (is_one_of(name, (const char *[]){"__divsc3", "__divdc3", NULL}))
    return "division of complex numbers is not supported\nmultiply by the conjugate, and divide "
           "each part";
  if (is_one_of(name, (const char *[]){"printf", "fprintf", "puts", "putchar", NULL}))
    return text_format(unit->scratch,
                       "hardware prints nothing, so '%s' has no result\nleave the result unused",
                       name);
  return text_format(unit->scratch,
                     "'%s' is called but not defined\nadd the file that defines it, or put the "
                     "call inside #ifndef __SYNTHESIS__",
                     name);
}

static const char *call_fault(const LlvmUnit *unit, LLVMValueRef call) {
  LLVMValueRef function = called_function(call);
  if (LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
    return "inline assembly cannot become hardware\nwrite it in C";
  if (!function)
    return "no function whose address is taken has the type of this call\ncall a function through "
           "a pointer of its own type";
  const char *name = value_name(function);
  if (LLVMGetIntrinsicID(function) || !strcmp(name, FAILURE_MARKER) ||
      !strcmp(name, SUBSCRIPT_MARKER) || float_unit_name(unit, function))
    return NULL;
  if (name_starts_with(function, MISSING_RETURN)) {
    name += strlen(MISSING_RETURN);
    return text_format(unit->scratch,
                       "'%.*s' can end without returning a value\nend every path with a return",
                       (int)strcspn(name, "."), name);
  }
  if (LLVMIsDeclaration(function))
    return undefined_call_fault(unit, name);
  if (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)))
    return "functions with a variable number of arguments are not supported\npass an array";
  return text_format(unit->scratch,
                     "this call of '%s' cannot be inlined\ncall it by name, through a prototype "
                     "that matches its definition, and use no computed goto in it",
                     name);
}

static const char *instruction_fault(const LlvmUnit *unit, LLVMValueRef instruction) {
  const char *fault = type_fault(unit, LLVMTypeOf(instruction));
  for (int index = 0; !fault && index < LLVMGetNumOperands(instruction); index++)
    fault = type_fault(unit, LLVMTypeOf(LLVMGetOperand(instruction, index)));
  if (fault)
    return fault;
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMCall:
    return call_fault(unit, instruction);
  case LLVMAlloca:
    return LLVMIsAConstantInt(LLVMGetOperand(instruction, 0))
               ? NULL
               : "the size of this array is not a constant\ngive it the largest size that it needs";
  case LLVMIndirectBr:
  case LLVMCallBr:
    return "computed goto is not supported\nuse a switch";
  default:
    return NULL;
  }
}

void check_instructions(LlvmUnit *unit) {
  FOR_EACH_INSTRUCTION (instruction, unit->top) {
    const char *fault = instruction_fault(unit, instruction);
    if (fault)
      fail_at(nearest_location(unit, instruction), "%s", fault);
  }
}
