#include "front/llvm_objects.h"

#include "front/llvm_arrays.h"
#include "front/llvm_debug.h"
#include "front/llvm_local_streams.h"
#include "front/llvm_records.h"
#include "front/pragma_arrays.h"
#include "support/number.h"
#include "support/text.h"

#include <ctype.h>
#include <string.h>

enum { MAXIMUM_OBJECT_SIZE = 1 << 24 };
enum { WORD_SIZE_COUNT = 8 }; // the powers of two up to MAXIMUM_WIDTH / 8

typedef struct {
  LLVMValueRef first_access, first_write;
  bool is_read;
  bool is_indexed;                 // for an argument: used beyond its first element
  uint32_t votes[WORD_SIZE_COUNT]; // the accesses that each word size would suit
  bool is_variable;                // for a local: not simply filled with constants
  bool is_read_among_writes;
  ValueVector initializers;
} Usage;

static bool is_fixed_place(Targets targets) {
  return targets.objects.count == 1 && !targets.offsets.stride && targets.offsets.residue >= 0;
}

uint64_t object_size(const LlvmUnit *unit, LLVMValueRef value) {
  if (LLVMIsAGlobalVariable(value))
    return LLVMIsDeclaration(value)
               ? 0
               : LLVMABISizeOfType(unit->layout, LLVMGlobalGetValueType(value));
  int64_t count;
  if (!LLVMIsAAllocaInst(value) || !value_as_signed(LLVMGetOperand(value, 0), &count))
    return 0;
  return LLVMABISizeOfType(unit->layout, LLVMGetAllocatedType(value)) * (uint64_t)count;
}

// The object, if the access always covers the same bytes and all of them are inside it.
static LLVMValueRef fixed_object(PointsTo *analysis, LLVMValueRef pointer, uint64_t size) {
  Targets targets = targets_of(analysis, pointer);
  if (!is_fixed_place(targets) || !real_objects(targets).count)
    return NULL;
  LLVMValueRef object = analysis->objects.items[targets.objects.items[0]].value;
  return targets.offsets.residue + size <= object_size(analysis->unit, object) ? object : NULL;
}

static bool writes_constant(PointsTo *analysis, Access access) {
  if (!fixed_object(analysis, access.pointer, access.size))
    return false;
  if (access.value)
    return LLVMIsAConstant(access.value);
  LLVMValueRef source = LLVMGetOperand(access.instruction, TRANSFER_SOURCE);
  if (LLVMIsAMemSetInst(access.instruction))
    return LLVMIsAConstantInt(source);
  LLVMValueRef global = LLVMIsAGlobalVariable(fixed_object(analysis, source, access.size));
  return global && LLVMIsGlobalConstant(global);
}

// A local is a constant if one block writes constants to it, with no read among them, and nothing
// else writes it: any read that comes sooner is of an undefined value.
static void track_initializers(PointsTo *analysis, Usage *usage, Access access) {
  bool is_in_block = usage->first_write && LLVMGetInstructionParent(usage->first_write) ==
                                               LLVMGetInstructionParent(access.instruction);
  if (!access.is_write)
    usage->is_read_among_writes |= is_in_block;
  else if (usage->is_variable || !is_in_block || usage->is_read_among_writes ||
           !writes_constant(analysis, access))
    usage->is_variable = true;
  else
    PUSH(analysis->unit->scratch, &usage->initializers, access.instruction);
}

static void note_access(Usage *usage, const Object *object, Offsets offsets, Access access) {
  uint64_t element = (uint64_t)object->grain;
  usage->is_indexed |=
      offsets.stride || offsets.residue < 0 || offsets.residue + access.size > element;
  // To write part of a word is to read the rest.
  usage->is_read |= !access.is_write || access.size < element;
  int64_t aligned = common_unit((int64_t)access.size, common_unit(offsets.stride, offsets.residue));
  if (access.value)
    usage->votes[MIN(trailing_zeros(aligned), WORD_SIZE_COUNT - 1)]++;
}

static void survey_access(PointsTo *analysis, Usage *usages, Access access) {
  Targets targets = access_targets(analysis, access);
  IndexVector objects = real_objects(targets);
  FOR_EACH (object, objects) {
    Usage *usage = &usages[*object];
    if (!usage->first_access)
      usage->first_access = access.instruction;
    if (access.is_write && !usage->first_write)
      usage->first_write = access.instruction;
    note_access(usage, &analysis->objects.items[*object], targets.offsets, access);
    track_initializers(analysis, usage, access);
  }
}

static Usage *survey(PointsTo *analysis) {
  const LlvmUnit *unit = analysis->unit;
  Usage *usages = NEW_ARRAY(unit->scratch, Usage, analysis->objects.count);
  FOR_EACH (access, analysis->accesses)
    if (access->size)
      survey_access(analysis, usages, *access);
  return usages;
}

static void check_const_argument(LlvmUnit *unit, const Argument *argument, const Usage *usage) {
  if (usage->first_write && !argument->is_written)
    fail_at(nearest_location(unit, usage->first_write),
            "this may write to '%s', which is declared const\nremove const from the argument",
            argument->name);
}

static void take_direction(LlvmUnit *unit, Argument *argument, const Usage *usage) {
  if (argument->kind == ARGUMENT_ARRAY)
    check_const_argument(unit, argument, usage);
  argument->is_written = usage->first_write;
  argument->is_read = usage->is_read || !usage->first_write;
}

void classify_pointer_arguments(LlvmUnit *unit) {
  PointsTo analysis = find_points_to(unit);
  Usage *usages = survey(&analysis);
  for (uint32_t index = 0; index < unit->interface->arguments.count; index++) {
    Argument *argument = &unit->interface->arguments.items[index];
    if (argument->kind == ARGUMENT_SCALAR || argument->kind == ARGUMENT_STREAM)
      continue;
    const Usage *usage = &usages[object_of(&analysis, LLVMGetParam(unit->top, index))];
    if (usage->is_indexed && !stays_within_record(&analysis, index))
      argument->kind = ARGUMENT_ARRAY;
    if (!argument_ram_ports(argument))
      take_direction(unit, argument, usage);
  }
}

void classify_scattered_arguments(LlvmUnit *unit) {
  PointsTo analysis = find_points_to(unit);
  Usage *usages = survey(&analysis);
  FOR_EACH (object, analysis.objects)
    if (object->argument && argument_is_scattered(object->argument))
      take_direction(unit, object->argument, &usages[object - analysis.objects.items]);
}

static Channel channel_of(const Argument *argument) {
  if (argument_is_queued(argument))
    return argument->kind == ARGUMENT_STREAM ? CHANNEL_STREAM : CHANNEL_SEQUENCE;
  return argument_is_on_master(argument) ? CHANNEL_BUS : CHANNEL_NONE;
}

static Layout argument_layout(LlvmUnit *unit, uint32_t index, const Usage *usage) {
  const Argument *argument = &unit->interface->arguments.items[index];
  bool is_scalar = argument->kind == ARGUMENT_POINTER;
  if (!is_scalar)
    check_const_argument(unit, argument, usage);
  return (Layout){.memory = {.name = argument->name,
                             .kind = MEMORY_ARGUMENT,
                             .width = argument->type.width,
                             .length = is_scalar ? 1 : argument->length,
                             .argument = index,
                             .is_read_only = !usage->first_write || !argument->is_written,
                             .is_scalar = is_scalar,
                             .wishes = argument->wishes,
                             .channel = channel_of(argument),
                             .location = argument->location},
                  .word_size = argument->type.size,
                  .is_signed = argument->type.is_signed};
}

// The declared element if any access has that size, or else the size that most accesses have.
static uint32_t choose_word_size(const Object *object, const Usage *usage, bool is_scalar_array) {
  uint32_t best = MIN(trailing_zeros(object->grain), WORD_SIZE_COUNT - 1);
  if (is_scalar_array && usage->votes[best])
    return 1U << best;
  for (uint32_t size = WORD_SIZE_COUNT; size-- > 0;)
    if (usage->votes[size] > usage->votes[best])
      best = size;
  return 1U << best;
}

// LLVM's names are such as "table.i", "function.table" and "__const.function.table.2".
static const char *name_without_debug_information(const LlvmUnit *unit, LLVMValueRef value) {
  const char *name = value_name(value);
  if (LLVMIsAGlobalVariable(value))
    for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.'))
      if (dot[1] && !isdigit((unsigned char)dot[1]))
        name = dot + 1;
  size_t length = strcspn(name, ".");
  return length ? text_copy(unit->arena, name, length) : "temporary";
}

static void check_variable(const Layout *layout, LLVMValueRef value, Location use) {
  const Memory *memory = &layout->memory;
  if (!LLVMIsAGlobalVariable(value) && !LLVMIsAAllocaInst(value))
    fail_at(use, "this treats the function '%s' as data\ncall it by name", value_name(value));
  if (LLVMIsAGlobalVariable(value) && LLVMIsDeclaration(value))
    fail_at(use,
            "'%s' is used but not defined\nadd the file that defines it, or pass it as an argument",
            memory->name);
  if (layout->size > MAXIMUM_OBJECT_SIZE)
    fail_at(memory->location,
            "'%s' is larger than the limit of %d MiB\npass it as an argument, so that it lies "
            "outside the design",
            memory->name, MAXIMUM_OBJECT_SIZE >> 20);
}

static bool type_is_number(LLVMTypeRef type) {
  return type_is_integer(type) || type_is_float(type);
}

static void choose_words(const LlvmUnit *unit, Layout *layout, const Object *object,
                         const Usage *usage) {
  LLVMValueRef value = object->value;
  LLVMTypeRef element =
      LLVMIsAAllocaInst(value) ? LLVMGetAllocatedType(value) : LLVMGlobalGetValueType(value);
  bool is_one_scalar = type_is_number(element) && type_width(unit, element) <= MAXIMUM_WIDTH &&
                       layout->size == LLVMABISizeOfType(unit->layout, element);
  while (LLVMGetTypeKind(element) == LLVMArrayTypeKind)
    element = LLVMGetElementType(element);
  layout->word_size = is_one_scalar ? (uint32_t)layout->size
                                    : choose_word_size(object, usage, type_is_number(element));
  const ArrayWishes *wishes = object_wishes(unit, value);
  if (wishes) {
    layout->word_size = (uint32_t)greatest_common_divisor(layout->word_size, wishes_grain(wishes));
    layout->memory.wishes = wishes_in_words(unit->arena, wishes, layout->word_size);
  }
  layout->memory.width = 8 * layout->word_size;
  layout->memory.length = MAX(1, divide_up(layout->size, layout->word_size));
}

static Layout variable_layout(LlvmUnit *unit, const Object *object, const Usage *usage,
                              Variable variable) {
  LLVMValueRef value = object->value;
  const Memory *stream = local_stream_of(unit, value);
  if (stream)
    return (Layout){.memory = *stream, .word_size = stream->width / 8, .size = stream->width / 4};
  bool is_global = LLVMIsAGlobalVariable(value);
  if (!variable.name)
    variable = object_variable(unit, value);
  Location use = nearest_location(unit, usage->first_access);
  Layout layout = {.memory = {.name = variable.name ? variable.name
                                                    : name_without_debug_information(unit, value),
                              .location = variable.location.file ? variable.location : use},
                   .size = object_size(unit, value)};
  check_variable(&layout, value, use);
  choose_words(unit, &layout, object, usage);
  Memory *memory = &layout.memory;
  memory->is_scalar = memory->length == 1 && !variable.is_array;
  memory->is_read_only =
      is_global ? !usage->first_write || LLVMIsGlobalConstant(value) : !usage->is_variable;
  memory->kind = is_global || memory->is_read_only ? MEMORY_STATIC : MEMORY_LOCAL;
  if (!is_global && memory->is_read_only)
    layout.initializers = usage->initializers;
  return layout;
}

static Variable *find_local_variables(LlvmUnit *unit, PointsTo *analysis) {
  Variable *variables = NEW_ARRAY(unit->scratch, Variable, analysis->objects.count);
  FOR_EACH_INSTRUCTION (instruction, unit->top) {
    if (!is_call_to(instruction, "llvm.dbg.declare"))
      continue;
    LLVMValueRef local = LLVMIsAAllocaInst(described_value(instruction));
    if (local)
      variables[object_of(analysis, local)] = described_variable(unit, instruction);
  }
  return variables;
}

Layout *lay_out_objects(LlvmUnit *unit, PointsTo *analysis) {
  Usage *usages = survey(analysis);
  Variable *variables = find_local_variables(unit, analysis);
  Layout *layouts = NEW_ARRAY(unit->scratch, Layout, analysis->objects.count);
  for (uint32_t index = 0; index < unit->interface->arguments.count; index++) {
    if (unit->interface->arguments.items[index].kind == ARGUMENT_SCALAR)
      continue;
    ObjectId object = object_of(analysis, LLVMGetParam(unit->top, index));
    layouts[object] = argument_layout(unit, index, &usages[object]);
  }
  for (ObjectId object = FIRST_OBJECT; object < analysis->objects.count; object++)
    if (usages[object].first_access && !LLVMIsAArgument(analysis->objects.items[object].value))
      layouts[object] = variable_layout(unit, &analysis->objects.items[object], &usages[object],
                                        variables[object]);
  return layouts;
}
