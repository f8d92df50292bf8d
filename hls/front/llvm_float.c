#include "front/llvm_float.h"

#include "front/llvm_edit.h"
#include "front/llvm_reassociate.h"
#include "front/llvm_runtime.h"
#include "support/text.h"

#include <string.h>

#define ROUTINE_PREFIX "weft_float"

enum { MOST_ARGUMENTS = 3, NARROWEST_INTEGER = 32, WIDEST_INTEGER = 128 };

typedef struct {
  const char *name;      // in C, for double
  const char *intrinsic; // in LLVM, without its type
  const char *routine;
  uint32_t argument_count;
  bool is_foldable; // LLVM's result for constants is ours, to the bit
  bool gives_integer;
} MathsFunction;

static const MathsFunction maths_functions[] = {
    {"sqrt", "llvm.sqrt", "sqrt", 1, true, false},
    {"fabs", "llvm.fabs", "fabs", 1, true, false},
    {"copysign", "llvm.copysign", "copysign", 2, true, false},
    {"floor", "llvm.floor", "floor", 1, true, false},
    {"ceil", "llvm.ceil", "ceil", 1, true, false},
    {"trunc", "llvm.trunc", "trunc", 1, true, false},
    {"round", "llvm.round", "round", 1, true, false},
    {"rint", "llvm.rint", "rint", 1, true, false},
    {"nearbyint", "llvm.nearbyint", "rint", 1, true, false},
    {"roundeven", "llvm.roundeven", "rint", 1, true, false},
    {"lround", "llvm.lround", "lround", 1, false, true},
    {"llround", "llvm.llround", "lround", 1, false, true},
    {"lrint", "llvm.lrint", "lrint", 1, false, true},
    {"llrint", "llvm.llrint", "lrint", 1, false, true},
    {"fmin", "llvm.minnum", "fmin", 2, false, false},
    {"fmax", "llvm.maxnum", "fmax", 2, false, false},
    {"fmod", NULL, "fmod", 2, false, false},
    {"exp", "llvm.exp", "exp", 1, false, false},
    {"log", "llvm.log", "log", 1, false, false},
    {"sin", "llvm.sin", "sine", 1, false, false},
    {"cos", "llvm.cos", "sine", 1, false, false},
    {"pow", "llvm.pow", "pow", 2, false, false},
};

// The routines that are worth sharing, and what their units are called after an `f` or a `d`.
static const struct {
  const char *routine, *unit;
} shared_routines[] = {{"add", "add"}, {"multiply", "mul"}, {"divide", "div"},  {"sqrt", "sqrt"},
                       {"exp", "exp"}, {"log", "log"},      {"sine", "sincos"}, {"pow", "pow"}};

const char *float_unit_name(const LlvmUnit *unit, LLVMValueRef function) {
  if (!function || !name_starts_with(function, ROUTINE_PREFIX) ||
      LLVMCountBasicBlocks(function) != 1)
    return NULL;
  const char *routine = value_name(function) + strlen(ROUTINE_PREFIX "32_");
  char format = name_starts_with(function, ROUTINE_PREFIX "32_") ? 'f' : 'd';
  for (size_t row = 0; row < COUNT_OF(shared_routines); row++)
    if (!strcmp(routine, shared_routines[row].routine))
      return text_format(unit->scratch, "%c%s", format, shared_routines[row].unit);
  return NULL;
}

static LLVMTypeRef operand_type(LLVMValueRef instruction) {
  return LLVMTypeOf(LLVMGetOperand(instruction, 0));
}

// The type in which the library passes the bits of a value.
static LLVMTypeRef passed_type(const LlvmUnit *unit, LLVMTypeRef type) {
  uint32_t width = type_width(unit, type);
  return width == WIDEST_INTEGER ? LLVMVectorType(LLVMInt64TypeInContext(unit->context), 2)
                                 : LLVMIntTypeInContext(unit->context, width);
}

static LLVMValueRef flag(const LlvmUnit *unit, bool is_set) {
  return LLVMConstInt(LLVMInt1TypeInContext(unit->context), is_set, false);
}

// Calls a routine of the library for a format. The arguments end with NULL.
static LLVMValueRef call_routine(const LlvmUnit *unit, LLVMTypeRef format, const char *routine,
                                 LLVMTypeRef result, const LLVMValueRef *arguments) {
  LLVMValueRef passed[MOST_ARGUMENTS];
  LLVMTypeRef types[MOST_ARGUMENTS];
  uint32_t count = 0;
  for (; arguments[count]; count++) {
    types[count] = passed_type(unit, LLVMTypeOf(arguments[count]));
    passed[count] = LLVMBuildBitCast(unit->builder, arguments[count], types[count], "");
  }
  LLVMTypeRef signature = LLVMFunctionType(passed_type(unit, result), types, count, false);
  const char *name =
      text_format(unit->scratch, ROUTINE_PREFIX "%u_%s", type_width(unit, format), routine);
  LLVMValueRef function = LLVMGetNamedFunction(unit->module, name);
  if (!function) {
    function = LLVMAddFunction(unit->module, name, signature);
    mark_as_pure(unit, function);
  }
  LLVMValueRef call = LLVMBuildCall2(unit->builder, signature, function, passed, count, "");
  return LLVMBuildBitCast(unit->builder, call, result, "");
}

// The routine, on the instruction's first operands and then on `last`, which may be NULL.
static LLVMValueRef call_on_operands(const LlvmUnit *unit, LLVMValueRef instruction,
                                     const char *routine, uint32_t count, LLVMValueRef last) {
  LLVMValueRef arguments[MOST_ARGUMENTS + 1] = {0};
  for (uint32_t index = 0; index < count; index++)
    arguments[index] = LLVMGetOperand(instruction, index);
  arguments[count] = last;
  return call_routine(unit, operand_type(instruction), routine, LLVMTypeOf(instruction), arguments);
}

// The row for a call of the C function or the intrinsic, if the call has that function's type.
static const MathsFunction *called_maths_function(const LlvmUnit *unit, LLVMValueRef call) {
  LLVMValueRef function = called_function(call);
  if (!function || !LLVMIsDeclaration(function) || !LLVMGetNumArgOperands(call) ||
      !type_is_float(operand_type(call)))
    return NULL;
  LLVMTypeRef format = operand_type(call);
  const char *name = value_name(function), *suffix = type_width(unit, format) == 32 ? "f" : "";
  for (const MathsFunction *row = maths_functions;
       row < maths_functions + COUNT_OF(maths_functions); row++) {
    size_t length = strlen(row->name);
    bool is_named = LLVMGetIntrinsicID(function)
                        ? row->intrinsic && name_starts_with(function, row->intrinsic) &&
                              name[strlen(row->intrinsic)] == '.'
                        : !strncmp(name, row->name, length) && !strcmp(name + length, suffix);
    if (is_named && LLVMGetNumArgOperands(call) == row->argument_count &&
        LLVMTypeOf(LLVMGetOperand(call, row->argument_count - 1)) == format &&
        LLVMTypeOf(call) == (row->gives_integer ? LLVMInt64TypeInContext(unit->context) : format))
      return row;
  }
  return NULL;
}

static LLVMValueRef call_maths_routine(const LlvmUnit *unit, LLVMValueRef call,
                                       const MathsFunction *row) {
  bool is_sine = !strcmp(row->routine, "sine");
  return call_on_operands(unit, call, row->routine, row->argument_count,
                          is_sine ? flag(unit, !strcmp(row->name, "cos")) : NULL);
}

// Each builds what stands for an instruction, or gives NULL to leave it.
typedef LLVMValueRef Replacement(const LlvmUnit *unit, LLVMValueRef instruction);

static void replace_instructions(const LlvmUnit *unit, Replacement *replacement) {
  FOR_EACH_FUNCTION (function, unit->module)
    for (LLVMValueRef instruction = first_instruction(function), next; instruction;
         instruction = next) {
      next = next_instruction(instruction);
      position_before(unit, instruction);
      LLVMValueRef result = replacement(unit, instruction);
      if (result)
        replace_instruction(instruction, result);
    }
}

static LLVMValueRef replace_maths_call(const LlvmUnit *unit, LLVMValueRef call) {
  const MathsFunction *row = called_maths_function(unit, call);
  if (!row)
    return NULL;
  if (!row->is_foldable)
    return call_maths_routine(unit, call, row);
  LLVMValueRef arguments[] = {LLVMGetOperand(call, 0), LLVMGetOperand(call, 1)};
  return build_call(unit, declare_intrinsic(unit, row->intrinsic, operand_type(call)), arguments);
}

void replace_maths_calls(const LlvmUnit *unit) { replace_instructions(unit, replace_maths_call); }

// The narrowest integer that the library converts and that holds this one.
static LLVMTypeRef conversion_type(const LlvmUnit *unit, LLVMTypeRef integer) {
  uint32_t width = NARROWEST_INTEGER;
  while (width < LLVMGetIntTypeWidth(integer))
    width *= 2;
  return LLVMIntTypeInContext(unit->context, width);
}

static LLVMValueRef expand_to_integer(const LlvmUnit *unit, LLVMValueRef instruction) {
  LLVMTypeRef type = conversion_type(unit, LLVMTypeOf(instruction));
  if (type_width(unit, type) > WIDEST_INTEGER)
    return NULL;
  const char *routine = text_format(unit->scratch, "to_integer%u", type_width(unit, type));
  LLVMValueRef whole = call_routine(unit, operand_type(instruction), routine, type,
                                    (LLVMValueRef[]){LLVMGetOperand(instruction, 0), NULL});
  return LLVMBuildTrunc(unit->builder, whole, LLVMTypeOf(instruction), "");
}

static LLVMValueRef expand_from_integer(const LlvmUnit *unit, LLVMValueRef instruction) {
  LLVMTypeRef format = LLVMTypeOf(instruction);
  LLVMTypeRef type = conversion_type(unit, operand_type(instruction));
  if (type_width(unit, type) > WIDEST_INTEGER)
    return NULL;
  bool is_signed = value_opcode(instruction) == LLVMSIToFP;
  LLVMValueRef arguments[] = {
      LLVMBuildIntCast2(unit->builder, LLVMGetOperand(instruction, 0), type, is_signed, ""),
      flag(unit, is_signed), NULL};
  const char *routine = text_format(unit->scratch, "from_integer%u", type_width(unit, type));
  return call_routine(unit, format, routine, format, arguments);
}

static LLVMValueRef expand_call(const LlvmUnit *unit, LLVMValueRef call) {
  if (is_call_to(call, "llvm.is.fpclass."))
    return call_on_operands(unit, call, "class", 2, NULL);
  if (is_call_to(call, "llvm.fmuladd.")) { // which may round twice
    LLVMValueRef product = call_on_operands(unit, call, "multiply", 2, NULL);
    return call_routine(
        unit, LLVMTypeOf(call), "add", LLVMTypeOf(call),
        (LLVMValueRef[]){product, LLVMGetOperand(call, 2), flag(unit, false), NULL});
  }
  const MathsFunction *row = called_maths_function(unit, call);
  return row ? call_maths_routine(unit, call, row) : NULL;
}

static LLVMValueRef expand_instruction(const LlvmUnit *unit, LLVMValueRef instruction) {
  static const char *const arithmetic[] = {
      [LLVMFMul] = "multiply", [LLVMFDiv] = "divide", [LLVMFRem] = "fmod", [LLVMFNeg] = "negate"};
  LLVMOpcode opcode = value_opcode(instruction);
  LLVMTypeRef type = LLVMTypeOf(instruction);
  if ((opcode == LLVMSIToFP || opcode == LLVMUIToFP) && type_is_float(type))
    return expand_from_integer(unit, instruction);
  if (!LLVMGetNumOperands(instruction) || !type_is_float(operand_type(instruction)))
    return NULL;
  if (opcode < COUNT_OF(arithmetic) && arithmetic[opcode])
    return call_on_operands(unit, instruction, arithmetic[opcode], LLVMGetNumOperands(instruction),
                            NULL);
  switch (opcode) {
  case LLVMFAdd:
  case LLVMFSub:
    return call_on_operands(unit, instruction, "add", 2, flag(unit, opcode == LLVMFSub));
  case LLVMFCmp:
    return call_on_operands(unit, instruction, "compare", 2,
                            LLVMConstInt(LLVMInt32TypeInContext(unit->context),
                                         LLVMGetFCmpPredicate(instruction), false));
  case LLVMFPToSI:
  case LLVMFPToUI:
    return expand_to_integer(unit, instruction);
  case LLVMFPExt:
  case LLVMFPTrunc:
    if (!type_is_float(type))
      return NULL;
    return call_routine(unit, LLVMFloatTypeInContext(unit->context),
                        opcode == LLVMFPExt ? "widen" : "narrow", type,
                        (LLVMValueRef[]){LLVMGetOperand(instruction, 0), NULL});
  case LLVMCall:
    return expand_call(unit, instruction);
  default:
    return NULL;
  }
}

void expand_floats(const LlvmUnit *unit) {
  reassociate_floats(unit);
  replace_instructions(unit, expand_instruction);
  link_library(unit);
  bool has_routines = false;
  FOR_EACH_FUNCTION (function, unit->module) {
    if (!name_starts_with(function, ROUTINE_PREFIX) || LLVMIsDeclaration(function))
      continue;
    has_routines = true;
    LLVMSetLinkage(function, LLVMInternalLinkage);
    remove_attribute(function, "alwaysinline");
    if (!float_unit_name(unit, function))
      add_attribute(unit, function, LLVMAttributeFunctionIndex, "alwaysinline");
  }
  // No more than this: the routines are simple already, and instcombine would undo their structure.
  if (has_routines)
    run_passes(unit, "globaldce,always-inline,function(early-cse<memssa>,dce),globaldce");
}
