#include "front/llvm_arrays.h"

#include "front/llvm_debug.h"
#include "front/llvm_edit.h"
#include "front/llvm_objects.h"
#include "front/pragma_arrays.h"
#include "front/pragma_interface.h"
#include "support/text.h"

#include <string.h>

// A variable of the source, and its address or the pointer that it holds.
typedef struct {
  Variable variable;
  LLVMValueRef pointer;
  bool is_held;
} Sighting;

typedef struct {
  LlvmUnit *unit;
  PointsTo analysis;
  VECTOR(Sighting) sightings;
  Map numbers; // of each object's wishes in the unit, counting from 1
} Finder;

#define WISHES_MARK "weft.wishes"

static void tag_object(const LlvmUnit *unit, LLVMValueRef object, uint32_t number) {
  LLVMMetadataRef word =
      LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(unit->context), number, false));
  LLVMMetadataRef tag = LLVMMDNodeInContext2(unit->context, &word, 1);
  if (LLVMIsAGlobalVariable(object))
    LLVMGlobalSetMetadata(object, metadata_kind(unit, WISHES_MARK), tag);
  else if (LLVMIsAAllocaInst(object))
    LLVMSetMetadata(object, metadata_kind(unit, WISHES_MARK),
                    LLVMMetadataAsValue(unit->context, tag));
}

const ArrayWishes *object_wishes(const LlvmUnit *unit, LLVMValueRef object) {
  LLVMValueRef tag =
      LLVMIsAAllocaInst(object) ? LLVMGetMetadata(object, metadata_kind(unit, WISHES_MARK)) : NULL;
  if (LLVMIsAGlobalVariable(object)) {
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(object, &count);
    for (unsigned index = 0; index < count; index++)
      if (LLVMValueMetadataEntriesGetKind(entries, index) == metadata_kind(unit, WISHES_MARK))
        tag =
            LLVMMetadataAsValue(unit->context, LLVMValueMetadataEntriesGetMetadata(entries, index));
    LLVMDisposeValueMetadataEntries(entries);
  }
  return tag ? unit->array_wishes.items[LLVMConstIntGetZExtValue(LLVMGetOperand(tag, 0)) - 1]
             : NULL;
}

static void find_sightings(Finder *finder) {
  LlvmUnit *unit = finder->unit;
  show_debug_records(unit, true);
  FOR_EACH_INSTRUCTION (instruction, unit->top) {
    LLVMValueRef value = described_value(instruction);
    if (value && value_is_pointer(value))
      PUSH(unit->scratch, &finder->sightings,
           (Sighting){described_variable(unit, instruction), value,
                      is_call_to(instruction, "llvm.dbg.value")});
  }
  show_debug_records(unit, false);
  FOR_EACH_GLOBAL (global, unit->module)
    PUSH(unit->scratch, &finder->sightings,
         (Sighting){global_variable(unit, global), global, false});
}

static ValueVector named_pointers(const Finder *finder, const Directive *directive) {
  const LlvmUnit *unit = finder->unit;
  const Declaration *declared = &directive->variable;
  ValueVector pointers = {0};
  for (uint32_t index = 0; index < unit->interface->arguments.count; index++)
    if (declared->is_parameter && directive_is_in_top(unit->interface, directive) &&
        !strcmp(unit->interface->arguments.items[index].name, declared->name))
      PUSH(unit->scratch, &pointers, LLVMGetParam(unit->top, index));
  bool is_pointer = declared->is_parameter || !declared->dimensions[0];
  FOR_EACH (sighting, finder->sightings)
    if (sighting->is_held == is_pointer &&
        directive_names(directive, sighting->variable.name, sighting->variable.location))
      PUSH(unit->scratch, &pointers, sighting->pointer);
  // The pragma may see only an `extern` declaration.
  LLVMValueRef global = LLVMGetNamedGlobal(unit->module, declared->name);
  if (!pointers.count && declared->is_global && global &&
      global_variable(finder->unit, global).is_array)
    PUSH(unit->scratch, &pointers, global);
  return pointers;
}

static const char *wish_for_object(Finder *finder, ObjectId id, Directive *directive) {
  LlvmUnit *unit = finder->unit;
  LLVMValueRef object = finder->analysis.objects.items[id].value;
  Argument *argument = finder->analysis.objects.items[id].argument;
  uint32_t *number = map_slot(unit->scratch, &finder->numbers, address_key(object));
  if (!*number) {
    PUSH(unit->scratch, &unit->array_wishes,
         wishes_begin(unit->arena, argument ? argument->length * argument->type.size
                                            : object_size(unit, object)));
    *number = unit->array_wishes.count;
  }
  ArrayWishes *wishes = unit->array_wishes.items[*number - 1];
  const char *fault = argument ? wish_for_argument(unit->arena, wishes, directive, argument)
                               : wish_for_variable(unit->arena, wishes, directive);
  if (!fault)
    tag_object(unit, object, *number);
  return fault;
}

// A parameter may stand for several arrays, of which only some can have their wish.
static void follow(Finder *finder, Directive *directive) {
  LlvmUnit *unit = finder->unit;
  if (!directive->variable.dimension_count) {
    directive->refusal = text_format(unit->arena, "'%s' is not an array", directive->variable.name);
    return;
  }
  ValueVector pointers = named_pointers(finder, directive);
  Map is_seen = {0};
  const char *fault = NULL;
  bool is_followed = false;
  FOR_EACH (pointer, pointers) {
    IndexVector objects = real_objects(targets_of(&finder->analysis, *pointer));
    FOR_EACH (object, objects) {
      if ((*map_slot(unit->scratch, &is_seen, *object))++)
        continue;
      const char *own = wish_for_object(finder, *object, directive);
      is_followed |= !own;
      fault = fault ? fault : own;
    }
  }
  if (fault && is_followed)
    directive->remark = text_format(unit->arena, "this holds for only some arrays: %s", fault);
  else
    directive->refusal = fault;
}

// LLVM replaces a local array that is never changed by the constant that it is filled from.
static void tag_initializer(const Finder *finder, LLVMValueRef copy) {
  LLVMValueRef local = LLVMGetOperand(copy, TRANSFER_DESTINATION);
  LLVMValueRef source = LLVMGetOperand(copy, TRANSFER_SOURCE);
  uint32_t number = map_get(&finder->numbers, address_key(local));
  if (number && LLVMIsAGlobalVariable(source) && name_starts_with(source, "__const.") &&
      object_size(finder->unit, source) == object_size(finder->unit, local))
    tag_object(finder->unit, source, number);
}

// Whether a row of so many bytes lies inside a dimension that is split, or is one within others.
static bool row_decides_part(const ArrayWishes *wishes, uint64_t size) {
  uint64_t stride = 1, reach = 0;
  FOR_EACH_REVERSE (dimension, wishes->partition) {
    bool is_outermost = dimension == wishes->partition.items;
    if (dimension->count > 1)
      reach = is_outermost ? stride : stride * dimension->extent;
    stride *= dimension->extent;
  }
  return size <= reach;
}

static bool is_subscripting(LLVMValueRef value) {
  return LLVMIsAGetElementPtrInst(value) && LLVMGetNumOperands(value) == 3 &&
         LLVMIsNull(LLVMGetOperand(value, 1));
}

// Only an element that is accessed must be inside its row: a pointer may stand just past the end.
static bool is_only_accessed(const LlvmUnit *unit, LLVMValueRef pointer) {
  ValueVector pending = {0};
  PUSH(unit->scratch, &pending, pointer);
  while (pending.count) {
    UseVector uses = uses_of(unit, POP(&pending));
    FOR_EACH (use, uses)
      if (is_subscripting(use->user))
        PUSH(unit->scratch, &pending, use->user);
      else if (!LLVMIsALoadInst(use->user) && !(LLVMIsAStoreInst(use->user) && use->operand) &&
               !is_transfer(use->user))
        return false;
  }
  return true;
}

static void mark_subscript(const LlvmUnit *unit, LLVMValueRef element) {
  LLVMValueRef subscript = LLVMGetOperand(element, 2);
  LLVMTypeRef type = LLVMInt64TypeInContext(unit->context);
  LLVMValueRef marker = declare_function(
      unit, SUBSCRIPT_MARKER, LLVMFunctionType(type, (LLVMTypeRef[]){type, type}, 2, false));
  mark_as_pure(unit, marker);
  add_attribute(unit, marker, LLVMAttributeFunctionIndex, "speculatable");
  position_before(unit, element);
  LLVMValueRef arguments[] = {
      LLVMBuildIntCast2(unit->builder, subscript, type, true, ""),
      LLVMConstInt(type, LLVMGetArrayLength2(LLVMGetGEPSourceElementType(element)), false)};
  LLVMSetOperand(element, 2, build_call(unit, marker, arguments));
}

// The graph has one index for `a[1][j]`. Without a bound on `j`, that could be in any row.
static bool needs_mark(Finder *finder, LLVMValueRef element) {
  const LlvmUnit *unit = finder->unit;
  if (!is_subscripting(element) || LLVMIsAConstantInt(LLVMGetOperand(element, 2)))
    return false;
  LLVMTypeRef row = LLVMGetGEPSourceElementType(element);
  if (LLVMGetTypeKind(row) != LLVMArrayTypeKind || LLVMGetArrayLength2(row) < 2)
    return false;
  IndexVector objects = real_objects(targets_of(&finder->analysis, element));
  bool decides = objects.count;
  FOR_EACH (object, objects) {
    uint32_t number =
        map_get(&finder->numbers, address_key(finder->analysis.objects.items[*object].value));
    decides &= number && row_decides_part(unit->array_wishes.items[number - 1],
                                          LLVMABISizeOfType(unit->layout, row));
  }
  return decides && is_only_accessed(unit, element);
}

void follow_array_pragmas(LlvmUnit *unit) {
  Finder finder = {.unit = unit};
  FOR_EACH (directive, unit->interface->directives) {
    if (directive->refusal || !directive_is_for_arrays(directive))
      continue;
    if (!finder.analysis.unit) {
      finder.analysis = find_points_to(unit);
      find_sightings(&finder);
    }
    follow(&finder, directive);
  }
  if (!unit->array_wishes.count)
    return;
  ValueVector elements = {0};
  FOR_EACH_INSTRUCTION (instruction, unit->top)
    if (LLVMIsAMemCpyInst(instruction))
      tag_initializer(&finder, instruction);
    else if (!unit->source->is_verbatim && needs_mark(&finder, instruction))
      PUSH(unit->scratch, &elements, instruction);
  FOR_EACH (element, elements)
    mark_subscript(unit, *element);
  classify_scattered_arguments(unit);
}
