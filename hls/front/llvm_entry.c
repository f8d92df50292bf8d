#include "front/llvm_entry.h"

enum { REGISTER_SIZE = 8 };

static LLVMTypeRef declared_type(const Unit *unit, ValueType type) {
  return type.width ? LLVMIntTypeInContext(unit->context, type.width)
                    : LLVMVoidTypeInContext(unit->context);
}

static LLVMTypeRef declared_signature(const Unit *unit) {
  VECTOR(LLVMTypeRef) parameters = {0};
  FOR_EACH (argument, unit->interface->arguments)
    PUSH(unit->scratch, &parameters,
         argument->kind == ARGUMENT_SCALAR ? declared_type(unit, argument->type)
                                           : LLVMPointerTypeInContext(unit->context, 0));
  return LLVMFunctionType(declared_type(unit, unit->interface->result), parameters.items,
                          parameters.count, false);
}

static LLVMTypeRef stored_type(const Unit *unit, ValueType type) {
  return LLVMIntTypeInContext(unit->context, 8 * type.size);
}

static LLVMValueRef spill(const Unit *unit, LLVMValueRef value) {
  LLVMValueRef slot = LLVMBuildAlloca(unit->builder, LLVMTypeOf(value), "");
  LLVMBuildStore(unit->builder, value, slot);
  return slot;
}

// Appends what the callee's next parameters take for one scalar: its address, or its pieces.
static void pass_scalar(const Unit *unit, LLVMValueRef value, ValueType type, ValueVector *passed) {
  LLVMBuilderRef builder = unit->builder;
  LLVMValueRef parameter = LLVMGetParam(unit->top, passed->count);
  if (value_is_pointer(parameter)) {
    value = LLVMBuildIntCast2(builder, value, stored_type(unit, type), type.is_signed, "");
    PUSH(unit->scratch, passed, spill(unit, value));
    return;
  }
  LLVMTypeRef piece = LLVMTypeOf(parameter);
  PUSH(unit->scratch, passed, LLVMBuildIntCast2(builder, value, piece, type.is_signed, ""));
  if (LLVMGetIntTypeWidth(piece) < type.width) {
    value = LLVMBuildIntCast2(builder, value, stored_type(unit, type), type.is_signed, "");
    LLVMValueRef amount = LLVMConstInt(LLVMTypeOf(value), 8ULL * REGISTER_SIZE, false);
    PUSH(unit->scratch, passed,
         LLVMBuildTrunc(builder, LLVMBuildLShr(builder, value, amount, ""), piece, ""));
  }
}

static void build_entry_body(const Unit *unit, LLVMValueRef entry) {
  LLVMBuilderRef builder = unit->builder;
  const Interface *interface = unit->interface;
  LLVMTypeRef signature = LLVMGlobalGetValueType(unit->top);
  ValueVector passed = {0};
  LLVMValueRef result_slot = NULL;
  if (interface->result.width &&
      LLVMGetTypeKind(LLVMGetReturnType(signature)) == LLVMVoidTypeKind) {
    result_slot = LLVMBuildAlloca(builder, stored_type(unit, interface->result), "");
    PUSH(unit->scratch, &passed, result_slot);
  }
  for (uint32_t index = 0; index < interface->arguments.count; index++) {
    const Argument *argument = &interface->arguments.items[index];
    ASSERT(passed.count < LLVMCountParams(unit->top));
    if (argument->kind == ARGUMENT_SCALAR)
      pass_scalar(unit, LLVMGetParam(entry, index), argument->type, &passed);
    else
      PUSH(unit->scratch, &passed, LLVMGetParam(entry, index));
  }
  ASSERT(passed.count == LLVMCountParams(unit->top));
  LLVMValueRef result =
      LLVMBuildCall2(builder, signature, unit->top, passed.items, passed.count, "");
  if (!interface->result.width) {
    LLVMBuildRetVoid(builder);
    return;
  }
  if (!type_is_integer(LLVMTypeOf(result)))
    result = LLVMBuildLoad2(builder, stored_type(unit, interface->result),
                            result_slot ? result_slot : spill(unit, result), "");
  LLVMBuildRet(builder,
               LLVMBuildTrunc(builder, result, declared_type(unit, interface->result), ""));
}

void fit_top_to_interface(Unit *unit) {
  LLVMTypeRef signature = declared_signature(unit);
  if (signature != LLVMGlobalGetValueType(unit->top)) {
    LLVMValueRef entry = LLVMAddFunction(unit->module, "weft.entry", signature);
    LLVMPositionBuilderAtEnd(unit->builder,
                             LLVMAppendBasicBlockInContext(unit->context, entry, ""));
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    build_entry_body(unit, entry);
    unit->top = entry;
  }
  for (uint32_t index = 0; index < unit->interface->arguments.count; index++)
    if (unit->interface->arguments.items[index].kind != ARGUMENT_SCALAR)
      add_attribute(unit, unit->top, (int)index + 1, "noalias");
}
