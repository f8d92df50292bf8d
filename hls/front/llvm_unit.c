#include "front/llvm_unit.h"

#include "support/text.h"

#include <llvm-c/BitReader.h>
#include <string.h>

LlvmUnit unit_create(Arena *arena, const Source *source) {
  LlvmUnit unit = {
      .arena = arena, .scratch = arena_create(), .source = source, .context = LLVMContextCreate()};
  unit.builder = LLVMCreateBuilderInContext(unit.context);
  return unit;
}

void unit_destroy(LlvmUnit *unit) {
  LLVMDisposeBuilder(unit->builder);
  LLVMContextDispose(unit->context);
  arena_destroy(unit->scratch);
}

LLVMModuleRef parse_bitcode(const LlvmUnit *unit, const char *bytes, size_t size) {
  LLVMMemoryBufferRef bitcode = LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes, size, "");
  LLVMModuleRef module;
  ASSERT(!LLVMParseBitcodeInContext2(unit->context, bitcode, &module));
  LLVMDisposeMemoryBuffer(bitcode);
  return module;
}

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

const char *written_name(Arena *arena, LLVMValueRef value) {
  const char *name = value_name(value);
  return text_copy(arena, name, strcspn(name, "."));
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

bool type_is_float(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMFloatTypeKind || LLVMGetTypeKind(type) == LLVMDoubleTypeKind;
}

bool type_is_void(LLVMTypeRef type) { return LLVMGetTypeKind(type) == LLVMVoidTypeKind; }

LLVMTypeRef result_type(LLVMValueRef function) {
  return LLVMGetReturnType(LLVMGlobalGetValueType(function));
}

bool is_conditional_branch(LLVMValueRef instruction) {
  return LLVMIsABranchInst(instruction) && LLVMIsConditional(instruction);
}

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

uint32_t type_width(const LlvmUnit *unit, LLVMTypeRef type) {
  return (uint32_t)LLVMSizeOfTypeInBits(unit->layout, type);
}

LLVMTypeRef member_type(const LlvmUnit *unit, LLVMTypeRef type, uint32_t index, uint64_t *offset) {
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

ValueVector calls_of(const LlvmUnit *unit, LLVMValueRef function) {
  ValueVector calls = {0};
  FOR_EACH_USE (use, function) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsACallInst(user) && use == LLVMGetOperandUse(user, LLVMGetNumOperands(user) - 1))
      PUSH(unit->scratch, &calls, user);
  }
  return calls;
}

unsigned attribute_kind(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

void add_attribute(const LlvmUnit *unit, LLVMValueRef function, int place, const char *name) {
  LLVMAddAttributeAtIndex(function, place,
                          LLVMCreateEnumAttribute(unit->context, attribute_kind(name), 0));
}

bool has_attribute(LLVMValueRef function, const char *name) {
  return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name));
}

void remove_attribute(LLVMValueRef function, const char *name) {
  LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name));
}

void mark_as_pure(const LlvmUnit *unit, LLVMValueRef function) {
  add_attribute(unit, function, LLVMAttributeFunctionIndex, "memory"); // with no value: none
  add_attribute(unit, function, LLVMAttributeFunctionIndex, "nounwind");
  add_attribute(unit, function, LLVMAttributeFunctionIndex, "willreturn");
}

unsigned metadata_kind(const LlvmUnit *unit, const char *name) {
  return LLVMGetMDKindIDInContext(unit->context, name, strlen(name));
}
