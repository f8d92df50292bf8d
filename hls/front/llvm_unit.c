#include "front/llvm_unit.h"

#include <string.h>

LLVMValueRef first_instruction(LLVMValueRef function) {
  LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function);
  return block ? LLVMGetFirstInstruction(block) : NULL;
}

LLVMValueRef next_instruction(LLVMValueRef instruction) {
  LLVMValueRef next = LLVMGetNextInstruction(instruction);
  if (next)
    return next;
  LLVMBasicBlockRef block = LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction));
  return block ? LLVMGetFirstInstruction(block) : NULL;
}

const char *value_name(LLVMValueRef value) {
  size_t length;
  return LLVMGetValueName2(value, &length);
}

bool name_starts_with(LLVMValueRef value, const char *prefix) {
  return !strncmp(value_name(value), prefix, strlen(prefix));
}

LLVMOpcode value_opcode(LLVMValueRef value) {
  return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

bool value_is_pointer(LLVMValueRef value) {
  return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

bool type_is_integer(LLVMTypeRef type) { return LLVMGetTypeKind(type) == LLVMIntegerTypeKind; }

bool value_as_signed(LLVMValueRef value, int64_t *number) {
  if (!LLVMIsAConstantInt(value) || LLVMGetIntTypeWidth(LLVMTypeOf(value)) > 64)
    return false;
  *number = LLVMConstIntGetSExtValue(value);
  return true;
}

Bits integer_bits(LLVMValueRef constant) {
  uint32_t width = LLVMGetIntTypeWidth(LLVMTypeOf(constant));
  if (width <= 64)
    return bits_from_unsigned(width, LLVMConstIntGetZExtValue(constant));
  // The C API gives a wider constant only as text, such as "i128 -5".
  char *text = LLVMPrintValueToString(constant);
  Bits bits;
  ASSERT(bits_parse(width, strchr(text, ' ') + 1, &bits));
  LLVMDisposeMessage(text);
  return bits;
}

uint32_t type_width(const Unit *unit, LLVMTypeRef type) {
  return (uint32_t)LLVMSizeOfTypeInBits(unit->layout, type);
}

LLVMTypeRef member_type(const Unit *unit, LLVMTypeRef type, uint32_t index, uint64_t *offset) {
  if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
    *offset += LLVMOffsetOfElement(unit->layout, type, index);
    return LLVMStructGetTypeAtIndex(type, index);
  }
  *offset += index * LLVMABISizeOfType(unit->layout, LLVMGetElementType(type));
  return LLVMGetElementType(type);
}

LLVMValueRef called_function(LLVMValueRef instruction) {
  return LLVMIsACallInst(instruction) ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : NULL;
}

bool is_call_to(LLVMValueRef instruction, const char *prefix) {
  LLVMValueRef function = called_function(instruction);
  return function && name_starts_with(function, prefix);
}

ValueVector calls_of(const Unit *unit, LLVMValueRef function) {
  ValueVector calls = {0};
  for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsACallInst(user) && use == LLVMGetOperandUse(user, LLVMGetNumOperands(user) - 1))
      PUSH(unit->scratch, &calls, user);
  }
  return calls;
}

unsigned attribute_kind(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

void add_attribute(const Unit *unit, LLVMValueRef function, int place, const char *name) {
  LLVMAddAttributeAtIndex(function, place,
                          LLVMCreateEnumAttribute(unit->context, attribute_kind(name), 0));
}
