#include "front/llvm_records.h"

#include "front/llvm_edit.h"

enum { SMALLEST_COPIED = 32, FEWEST_INDEXED_ACCESSES = 12 }; // bytes, and places in the code

static bool is_record_pointer(const Argument *argument) {
  return argument->kind == ARGUMENT_POINTER && argument->type.members.count;
}

// An array of one element, or none, may be meant to run on past the struct.
static bool selects_array_member(LLVMValueRef value) {
  if (!LLVMIsAGetElementPtrInst(value) || LLVMGetNumIndices(value) != 2 ||
      LLVMGetTypeKind(LLVMGetGEPSourceElementType(value)) != LLVMStructTypeKind ||
      !value_is_pointer(value))
    return false;
  LLVMTypeRef member =
      LLVMStructGetTypeAtIndex(LLVMGetGEPSourceElementType(value),
                               (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(value, 2)));
  return LLVMGetTypeKind(member) == LLVMArrayTypeKind && LLVMGetArrayLength2(member) > 1;
}

static void mark_member(const LlvmUnit *unit, LLVMValueRef member) {
  LLVMTypeRef pointer = LLVMTypeOf(member);
  LLVMValueRef marker =
      declare_function(unit, MEMBER_MARKER, LLVMFunctionType(pointer, &pointer, 1, false));
  position_before(unit, LLVMGetNextInstruction(member));
  LLVMValueRef mark = build_call(unit, marker, &member);
  LLVMReplaceAllUsesWith(member, mark);
  LLVMSetOperand(mark, 0, member);
}

void mark_array_members(const LlvmUnit *unit) {
  bool has_any = false;
  FOR_EACH (argument, unit->interface->arguments)
    has_any |= is_record_pointer(argument);
  if (!has_any)
    return;
  FOR_EACH_FUNCTION (function, unit->module)
    FOR_EACH_INSTRUCTION (instruction, function)
      if (selects_array_member(instruction))
        mark_member(unit, instruction);
}

typedef struct {
  PointsTo *analysis;
  ObjectId object;
  int64_t size;
  Map is_seen;
  ValueVector pending;
} Tracer;

static bool is_fixed_within(const Tracer *tracer, LLVMValueRef pointer, uint64_t size) {
  Offsets offsets = targets_of(tracer->analysis, pointer).offsets;
  return !offsets.stride && offsets.residue >= 0 && offsets.residue + (int64_t)size <= tracer->size;
}

static void follow(Tracer *tracer, LLVMValueRef pointer) {
  Arena *scratch = tracer->analysis->unit->scratch;
  if (value_is_pointer(pointer) &&
      targets_include(targets_of(tracer->analysis, pointer), tracer->object) &&
      !(*map_slot(scratch, &tracer->is_seen, address_key(pointer)))++)
    PUSH(scratch, &tracer->pending, pointer);
}

// Whether the pointers that are pending all come from array members of the first struct.
static bool come_from_members(Tracer *tracer) {
  while (tracer->pending.count) {
    LLVMValueRef pointer = POP(&tracer->pending);
    bool is_member = is_call_to(pointer, MEMBER_MARKER);
    if (is_member && is_fixed_within(tracer, pointer, 1))
      continue;
    if (!is_member && !LLVMIsAGetElementPtrInst(pointer) && !LLVMIsAPHINode(pointer) &&
        !LLVMIsASelectInst(pointer))
      return false;
    for (int operand = 0; operand < LLVMGetNumOperands(pointer) - is_member; operand++)
      follow(tracer, LLVMGetOperand(pointer, (unsigned)operand));
  }
  return true;
}

bool stays_within_record(PointsTo *analysis, uint32_t argument) {
  const LlvmUnit *unit = analysis->unit;
  if (!is_record_pointer(&unit->interface->arguments.items[argument]))
    return false;
  Tracer tracer = {.analysis = analysis,
                   .object = object_of(analysis, LLVMGetParam(unit->top, argument)),
                   .size = unit->interface->arguments.items[argument].type.size};
  FOR_EACH (access, analysis->accesses) {
    Targets targets = targets_of(analysis, access->pointer);
    if (!targets_include(targets, tracer.object) ||
        is_fixed_within(&tracer, access->pointer, access->size))
      continue;
    if (!targets.offsets.stride && access->size != UNKNOWN_SIZE)
      return false;
    follow(&tracer, access->pointer);
  }
  return come_from_members(&tracer);
}

static void move_whole(const LlvmUnit *unit, const Argument *argument, LLVMValueRef to,
                       LLVMValueRef from) {
  LLVMValueRef load = LLVMBuildLoad2(
      unit->builder, LLVMIntTypeInContext(unit->context, argument->type.width), from, "");
  LLVMSetAlignment(load, 1);
  LLVMSetAlignment(LLVMBuildStore(unit->builder, load, to), 1);
}

static void copy_record(const LlvmUnit *unit, const Argument *argument, LLVMValueRef record) {
  LLVMValueRef copy =
      add_local(unit, LLVMArrayType2(LLVMInt8TypeInContext(unit->context), argument->type.size),
                argument->name);
  LLVMSetAlignment(copy, MAXIMUM_WIDTH / 8);
  LLVMReplaceAllUsesWith(record, copy);
  position_before(unit, first_computation(LLVMGetEntryBasicBlock(unit->top)));
  move_whole(unit, argument, copy, record);
  FOR_EACH_INSTRUCTION (instruction, unit->top)
    if (argument->is_written && LLVMIsAReturnInst(instruction)) {
      position_before(unit, instruction);
      move_whole(unit, argument, record, copy);
    }
}

static bool may_be_copied(const Argument *argument) {
  return argument && is_record_pointer(argument) && argument->type.size >= SMALLEST_COPIED &&
         argument->is_read && !argument->is_volatile;
}

static void copy_indexed_records(const LlvmUnit *unit) {
  PointsTo analysis = find_points_to(unit);
  uint32_t *counts = NEW_ARRAY(unit->scratch, uint32_t, analysis.objects.count);
  FOR_EACH (access, analysis.accesses) {
    Targets targets = targets_of(&analysis, access->pointer);
    FOR_EACH (object, targets.objects)
      counts[*object] += targets.offsets.stride != 0;
  }
  FOR_EACH (object, analysis.objects)
    if (may_be_copied(object->argument) &&
        counts[object - analysis.objects.items] >= FEWEST_INDEXED_ACCESSES)
      copy_record(unit, object->argument, object->value);
}

void settle_records(const LlvmUnit *unit) {
  LLVMValueRef marker = LLVMGetNamedFunction(unit->module, MEMBER_MARKER);
  if (!marker)
    return;
  ValueVector marks = calls_of(unit, marker);
  FOR_EACH (mark, marks) {
    replace_instruction(*mark, LLVMGetOperand(*mark, 0));
  }
  run_passes(unit, "function(sroa<preserve-cfg>,adce)");
  if (!unit->source->is_verbatim && !unit->interface->call_interval)
    copy_indexed_records(unit);
}
