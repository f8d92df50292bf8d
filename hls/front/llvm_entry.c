#include "front/llvm_entry.h"

#include "front/llvm_edit.h"
#include "support/number.h"

#include <string.h>

enum { REGISTER_SIZE = 8, SLOT_ALIGNMENT = MAXIMUM_WIDTH / 8 };

static LLVMTypeRef declared_type(const LlvmUnit *unit, ValueType type) {
  return type.width ? LLVMIntTypeInContext(unit->context, type.width)
                    : LLVMVoidTypeInContext(unit->context);
}

static LLVMTypeRef declared_signature(const LlvmUnit *unit) {
  VECTOR(LLVMTypeRef) parameters = {0};
  FOR_EACH (argument, unit->interface->arguments)
    PUSH(unit->scratch, &parameters,
         argument->kind == ARGUMENT_SCALAR ? declared_type(unit, argument->type)
                                           : LLVMPointerTypeInContext(unit->context, 0));
  return LLVMFunctionType(declared_type(unit, unit->interface->result), parameters.items,
                          parameters.count, false);
}

static LLVMTypeRef stored_type(const LlvmUnit *unit, ValueType type) {
  return LLVMIntTypeInContext(unit->context, 8 * type.size);
}

// Bytes, so that LLVM is free to split it as its accesses suggest.
static LLVMValueRef build_slot(const LlvmUnit *unit, ValueType type) {
  LLVMTypeRef bytes = LLVMArrayType2(LLVMInt8TypeInContext(unit->context),
                                     divide_up(type.size, REGISTER_SIZE) * REGISTER_SIZE);
  LLVMValueRef slot = LLVMBuildAlloca(unit->builder, bytes, "");
  LLVMSetAlignment(slot, SLOT_ALIGNMENT);
  return slot;
}

static LLVMValueRef slot_place(const LlvmUnit *unit, LLVMValueRef slot, uint32_t offset) {
  LLVMValueRef index = LLVMConstInt(LLVMInt64TypeInContext(unit->context), offset, false);
  return LLVMBuildInBoundsGEP2(unit->builder, LLVMInt8TypeInContext(unit->context), slot, &index, 1,
                               "");
}

// A struct that starts with a register's worth of padding passes only what follows.
static uint32_t first_piece_offset(ValueType type) {
  return type.members.count && type.members.items[0].low >= 8 * REGISTER_SIZE ? REGISTER_SIZE : 0;
}

static bool is_plain_integer(const LlvmUnit *unit, ValueType type, LLVMTypeRef passed) {
  return !type.members.count && type_is_integer(passed) && type_width(unit, passed) >= type.width;
}

// Appends what the callee's next parameters take for one value: itself, its address, or its pieces.
static void pass_value(const LlvmUnit *unit, LLVMValueRef value, ValueType type,
                       ValueVector *passed) {
  LLVMBuilderRef builder = unit->builder;
  LLVMValueRef parameter = LLVMGetParam(unit->top, passed->count);
  LLVMTypeRef piece = LLVMTypeOf(parameter);
  if (is_plain_integer(unit, type, piece)) {
    PUSH(unit->scratch, passed, LLVMBuildIntCast2(builder, value, piece, type.is_signed, ""));
    return;
  }
  if (type.is_float) { // a function in the old style takes a float as a double
    LLVMTypeRef own = type.size == sizeof(float) ? LLVMFloatTypeInContext(unit->context)
                                                 : LLVMDoubleTypeInContext(unit->context);
    PUSH(unit->scratch, passed,
         LLVMBuildFPCast(builder, LLVMBuildBitCast(builder, value, own, ""), piece, ""));
    return;
  }
  LLVMValueRef slot = build_slot(unit, type);
  LLVMBuildStore(builder,
                 LLVMBuildIntCast2(builder, value, stored_type(unit, type), type.is_signed, ""),
                 slot);
  if (value_is_pointer(parameter)) {
    PUSH(unit->scratch, passed, slot);
    return;
  }
  PUSH(unit->scratch, passed,
       LLVMBuildLoad2(builder, piece, slot_place(unit, slot, first_piece_offset(type)), ""));
  // That is clang's name for the first piece of two.
  if (strstr(value_name(parameter), ".coerce0") &&
      LLVMABISizeOfType(unit->layout, piece) < type.size)
    PUSH(unit->scratch, passed,
         LLVMBuildLoad2(builder, LLVMTypeOf(LLVMGetParam(unit->top, passed->count)),
                        slot_place(unit, slot, REGISTER_SIZE), ""));
}

// `slot` is where the callee has put the result, or NULL if it has returned it.
static LLVMValueRef take_result(const LlvmUnit *unit, LLVMValueRef call, ValueType type,
                                LLVMValueRef slot) {
  LLVMBuilderRef builder = unit->builder;
  LLVMTypeRef declared = declared_type(unit, type);
  if (type.is_float || is_plain_integer(unit, type, LLVMTypeOf(call)))
    return LLVMBuildTruncOrBitCast(builder, call, declared, "");
  if (!slot) {
    slot = build_slot(unit, type);
    LLVMBuildStore(builder, call, slot_place(unit, slot, first_piece_offset(type)));
  }
  return LLVMBuildTrunc(builder, LLVMBuildLoad2(builder, stored_type(unit, type), slot, ""),
                        declared, "");
}

static LLVMValueRef begin_entry(const LlvmUnit *unit, const char *name, LLVMTypeRef type) {
  LLVMValueRef entry = LLVMAddFunction(unit->module, name, type);
  begin_function_body(unit, entry);
  return entry;
}

static bool top_returns_nothing(const LlvmUnit *unit) {
  return type_is_void(result_type(unit->top));
}

static LLVMValueRef call_top(const LlvmUnit *unit, ValueVector passed) {
  ASSERT(passed.count == LLVMCountParams(unit->top));
  LLVMValueRef call = LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(unit->top), unit->top,
                                     passed.items, passed.count, "");
  LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(unit->top));
  return call;
}

static void build_entry_body(const LlvmUnit *unit, LLVMValueRef entry) {
  const Interface *interface = unit->interface;
  ValueVector passed = {0};
  LLVMValueRef result_slot = NULL;
  if (interface->result.width && top_returns_nothing(unit)) {
    result_slot = build_slot(unit, interface->result);
    PUSH(unit->scratch, &passed, result_slot);
  }
  for (uint32_t index = 0; index < interface->arguments.count; index++) {
    const Argument *argument = &interface->arguments.items[index];
    ASSERT(passed.count < LLVMCountParams(unit->top));
    if (argument->kind == ARGUMENT_SCALAR)
      pass_value(unit, LLVMGetParam(entry, index), argument->type, &passed);
    else
      PUSH(unit->scratch, &passed, LLVMGetParam(entry, index));
  }
  LLVMValueRef call = call_top(unit, passed);
  if (interface->result.width)
    LLVMBuildRet(unit->builder, take_result(unit, call, interface->result, result_slot));
  else
    LLVMBuildRetVoid(unit->builder);
}

void fit_top_to_interface(LlvmUnit *unit) {
  LLVMTypeRef signature = declared_signature(unit);
  if (signature != LLVMGlobalGetValueType(unit->top)) {
    LLVMValueRef entry = begin_entry(unit, "weft.entry", signature);
    build_entry_body(unit, entry);
    unit->top = entry;
  }
  for (uint32_t index = 0; index < unit->interface->arguments.count; index++)
    if (unit->interface->arguments.items[index].kind != ARGUMENT_SCALAR)
      add_attribute(unit, unit->top, (int)index + 1, "noalias");
}

// A struct of several words is so large that the ABI passes its address.
static void pass_token(const LlvmUnit *unit, const Parameter *parameter, LLVMValueRef address,
                       ValueVector *passed) {
  if (!parameter->is_value || parameter->type.words > 1) {
    PUSH(unit->scratch, passed, address);
    return;
  }
  ValueType type = parameter->type.word;
  LLVMValueRef stored = LLVMBuildLoad2(unit->builder, stored_type(unit, type), address, "");
  LLVMSetAlignment(stored, parameter->type.alignment);
  pass_value(unit, LLVMBuildTrunc(unit->builder, stored, declared_type(unit, type), ""), type,
             passed);
}

static void store_result(const LlvmUnit *unit, LLVMValueRef call, TokenType token,
                         LLVMValueRef address) {
  LLVMValueRef stored = LLVMBuildIntCast2(unit->builder, take_result(unit, call, token.word, NULL),
                                          stored_type(unit, token.word), token.word.is_signed, "");
  LLVMSetAlignment(LLVMBuildStore(unit->builder, stored, address), token.alignment);
}

void add_entry_by_address(const LlvmUnit *unit, const Signature *signature, const char *symbol) {
  uint32_t count = signature->parameters.count;
  LLVMTypeRef *types = NEW_ARRAY(unit->scratch, LLVMTypeRef, count);
  for (uint32_t index = 0; index < count; index++)
    types[index] = LLVMPointerTypeInContext(unit->context, 0);
  LLVMValueRef entry = begin_entry(
      unit, symbol, LLVMFunctionType(LLVMVoidTypeInContext(unit->context), types, count, false));
  const Parameter *last = count ? &LAST(signature->parameters) : NULL;
  bool has_result = last && last->is_value && last->is_output;
  ValueVector passed = {0};
  if (has_result && top_returns_nothing(unit))
    PUSH(unit->scratch, &passed, LLVMGetLastParam(entry));
  for (uint32_t index = 0; index < count - has_result; index++)
    pass_token(unit, &signature->parameters.items[index], LLVMGetParam(entry, index), &passed);
  LLVMValueRef call = call_top(unit, passed);
  if (has_result && !top_returns_nothing(unit))
    store_result(unit, call, last->type, LLVMGetLastParam(entry));
  LLVMBuildRetVoid(unit->builder);
}
