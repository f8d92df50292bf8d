// Does to LLVM IR what intercept.c does to C: the top function gets a first block that hands its
// arguments to the recorder, and weft_invoke calls it again.
#include "front/llvm_edit.h"
#include "front/llvm_points_to.h"
#include "front/llvm_text.h"
#include "sim/intercept.h"
#include "support/number.h"

enum { LARGEST_TRACED_SIZE = 16 };

typedef struct {
  LlvmUnit unit;
  const Interface *interface;
  LLVMTypeRef pointer;
  uint32_t first_argument; // the parameter before it, if any, is the place for the result
} Hook;

static LLVMValueRef call_recorder(const LlvmUnit *unit, const char *name, LLVMTypeRef result,
                                  LLVMValueRef argument) {
  LLVMTypeRef parameter = LLVMPointerTypeInContext(unit->context, 0);
  LLVMTypeRef type = LLVMFunctionType(result, &parameter, argument != NULL, false);
  return build_call(unit, declare_function(unit, name, type), &argument);
}

static LLVMValueRef value_place(const Hook *hook, LLVMValueRef values, uint32_t index) {
  LLVMValueRef number = LLVMConstInt(LLVMInt64TypeInContext(hook->unit.context), index, false);
  return LLVMBuildGEP2(hook->unit.builder, hook->pointer, values, &number, 1, "");
}

// Integers fill their bytes, as the recorder expects.
static LLVMTypeRef stored_type(const Hook *hook, LLVMTypeRef type, ValueType declared) {
  return type_is_integer(type) ? LLVMIntTypeInContext(hook->unit.context, 8 * declared.size) : type;
}

static LLVMValueRef convert(const Hook *hook, LLVMValueRef value, LLVMTypeRef type,
                            ValueType declared) {
  return type_is_integer(type)
             ? LLVMBuildIntCast2(hook->unit.builder, value, type, declared.is_signed, "")
             : value;
}

static void store_value(const Hook *hook, LLVMValueRef place, LLVMValueRef value,
                        ValueType declared) {
  LLVMTypeRef stored = stored_type(hook, LLVMTypeOf(value), declared);
  LLVMBuildStore(hook->unit.builder, convert(hook, value, stored, declared), place);
}

static LLVMValueRef load_value(const Hook *hook, LLVMValueRef place, LLVMTypeRef type,
                               ValueType declared) {
  LLVMValueRef stored =
      LLVMBuildLoad2(hook->unit.builder, stored_type(hook, type, declared), place, "");
  return convert(hook, stored, type, declared);
}

static LLVMValueRef build_slot(const Hook *hook, LLVMTypeRef type, ValueType declared) {
  LLVMTypeRef stored = declared.width ? stored_type(hook, type, declared) : hook->pointer;
  LLVMValueRef slot = LLVMBuildAlloca(hook->unit.builder, stored, "");
  LLVMBuildStore(hook->unit.builder, LLVMConstNull(stored), slot);
  return slot;
}

static void build_recording(const Hook *hook) {
  LLVMBuilderRef builder = hook->unit.builder;
  LLVMValueRef top = hook->unit.top;
  uint32_t count = hook->interface->arguments.count;
  LLVMValueRef values = LLVMBuildAlloca(builder, LLVMArrayType2(hook->pointer, count + 1), "");
  for (uint32_t index = 0; index < count; index++) {
    LLVMValueRef parameter = LLVMGetParam(top, hook->first_argument + index), place = parameter;
    ValueType declared = hook->interface->arguments.items[index].type;
    if (!value_is_pointer(parameter)) {
      place = build_slot(hook, LLVMTypeOf(parameter), declared);
      store_value(hook, place, parameter, declared);
    }
    LLVMBuildStore(builder, place, value_place(hook, values, index));
  }
  LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(top));
  LLVMValueRef result =
      hook->first_argument ? LLVMGetParam(top, 0) : build_slot(hook, type, hook->interface->result);
  LLVMBuildStore(builder, result, value_place(hook, values, count));
  call_recorder(&hook->unit, "weft_record", LLVMVoidTypeInContext(hook->unit.context), values);
  if (LLVMTypeIsSized(type))
    LLVMBuildRet(builder, load_value(hook, result, type, hook->interface->result));
  else
    LLVMBuildRetVoid(builder);
}

static void build_hook(const Hook *hook) {
  const LlvmUnit *unit = &hook->unit;
  LLVMBasicBlockRef body = LLVMGetEntryBasicBlock(unit->top);
  LLVMBasicBlockRef recording = LLVMInsertBasicBlockInContext(unit->context, body, "");
  LLVMPositionBuilderAtEnd(unit->builder,
                           LLVMInsertBasicBlockInContext(unit->context, recording, ""));
  LLVMValueRef intercepts =
      call_recorder(unit, "weft_intercepts", LLVMInt32TypeInContext(unit->context), NULL);
  LLVMBuildCondBr(unit->builder, LLVMBuildIsNotNull(unit->builder, intercepts, ""), recording,
                  body);
  LLVMPositionBuilderAtEnd(unit->builder, recording);
  build_recording(hook);
}

// They say how each value is passed.
static void copy_attributes(const LlvmUnit *unit, LLVMValueRef call) {
  for (unsigned place = 0; place <= LLVMCountParams(unit->top); place++) {
    unsigned count = LLVMGetAttributeCountAtIndex(unit->top, place);
    LLVMAttributeRef *attributes = NEW_ARRAY(unit->scratch, LLVMAttributeRef, count);
    LLVMGetAttributesAtIndex(unit->top, place, attributes);
    for (unsigned index = 0; index < count; index++)
      LLVMAddCallSiteAttribute(call, place, attributes[index]);
  }
  LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(unit->top));
}

static LLVMValueRef given_place(const Hook *hook, LLVMValueRef invoke, uint32_t index) {
  return LLVMBuildLoad2(hook->unit.builder, hook->pointer,
                        value_place(hook, LLVMGetParam(invoke, 0), index), "");
}

static void build_invoke(const Hook *hook) {
  const LlvmUnit *unit = &hook->unit;
  LLVMTypeRef parameter = hook->pointer;
  LLVMValueRef invoke =
      LLVMAddFunction(unit->module, "weft_invoke",
                      LLVMFunctionType(LLVMVoidTypeInContext(unit->context), &parameter, 1, false));
  LLVMSetLinkage(invoke, LLVMWeakAnyLinkage); // several files may have one template's instance
  LLVMPositionBuilderAtEnd(unit->builder, LLVMAppendBasicBlockInContext(unit->context, invoke, ""));
  uint32_t count = hook->interface->arguments.count;
  LLVMValueRef result = given_place(hook, invoke, count);
  ValueVector passed = {0};
  if (hook->first_argument)
    PUSH(unit->scratch, &passed, result);
  for (uint32_t index = 0; index < count; index++) {
    LLVMValueRef model = LLVMGetParam(unit->top, passed.count),
                 value = given_place(hook, invoke, index);
    if (!value_is_pointer(model))
      value =
          load_value(hook, value, LLVMTypeOf(model), hook->interface->arguments.items[index].type);
    PUSH(unit->scratch, &passed, value);
  }
  LLVMValueRef call = LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(unit->top), unit->top,
                                     passed.items, passed.count, "");
  copy_attributes(unit, call);
  if (LLVMTypeIsSized(LLVMTypeOf(call)))
    store_value(hook, result, call, hook->interface->result);
  LLVMBuildRetVoid(unit->builder);
}

// So that a testbench in C can call the top function by the module's name.
static void export_top(const LlvmUnit *unit, const char *name) {
  LLVMSetLinkage(unit->top, LLVMWeakODRLinkage);
  if (LLVMGetNamedFunction(unit->module, name) || LLVMGetNamedGlobal(unit->module, name))
    return;
  LLVMSetLinkage(LLVMAddAlias2(unit->module, LLVMGlobalGetValueType(unit->top), 0, unit->top, name),
                 LLVMWeakAnyLinkage);
}

// clang reports only accesses of the usual sizes to the recorder. For others, their ends will do.
static void report_odd_access(const LlvmUnit *unit, LLVMValueRef instruction) {
  Access access = accesses_of(unit, instruction).items[0];
  if (!access.value || !access.size ||
      (access.size <= LARGEST_TRACED_SIZE && is_power_of_two(access.size)))
    return;
  position_before(unit, instruction);
  LLVMValueRef last = LLVMConstInt(LLVMInt64TypeInContext(unit->context), access.size - 1, false);
  LLVMValueRef ends[] = {access.pointer,
                         LLVMBuildGEP2(unit->builder, LLVMInt8TypeInContext(unit->context),
                                       access.pointer, &last, 1, "")};
  for (size_t index = 0; index < COUNT_OF(ends); index++)
    call_recorder(unit, "__sanitizer_cov_load1", LLVMVoidTypeInContext(unit->context), ends[index]);
}

static void instrument(const LlvmUnit *unit) {
  FOR_EACH_FUNCTION (function, unit->module) {
    if (!LLVMIsDeclaration(function))
      add_attribute(unit, function, LLVMAttributeFunctionIndex, "sanitize_address");
    FOR_EACH_INSTRUCTION (instruction, function)
      report_odd_access(unit, instruction);
  }
  LLVMSetCurrentDebugLocation2(unit->builder, NULL);
}

bool intercept_llvm_top(Arena *arena, FILE *out, const char *path, const Program *program,
                        bool is_testbench) {
  LlvmUnit unit = {.scratch = arena, .context = LLVMContextCreate()};
  unit.module = read_llvm_file(arena, unit.context, path);
  unit.builder = LLVMCreateBuilderInContext(unit.context);
  unit.top = LLVMGetNamedFunction(unit.module, program->symbol);
  unit.layout = LLVMGetModuleDataLayout(unit.module);
  instrument(&unit);
  LLVMValueRef main_function = LLVMGetNamedFunction(unit.module, "main");
  if (main_function && !LLVMIsDeclaration(main_function) && !is_testbench)
    LLVMSetLinkage(main_function, LLVMWeakAnyLinkage);
  bool has_top = unit.top && !LLVMIsDeclaration(unit.top);
  if (has_top) {
    const Interface *interface = program->graph->interface;
    Hook hook = {unit, interface, LLVMPointerTypeInContext(unit.context, 0),
                 LLVMCountParams(unit.top) - interface->arguments.count};
    build_hook(&hook);
    build_invoke(&hook);
    export_top(&unit, interface->name);
  }
  char *text = LLVMPrintModuleToString(unit.module);
  fputs(text, out);
  LLVMDisposeMessage(text);
  LLVMDisposeBuilder(unit.builder);
  LLVMContextDispose(unit.context);
  return has_top;
}
