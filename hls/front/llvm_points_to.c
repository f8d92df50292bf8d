#include "front/llvm_points_to.h"

#include "support/number.h"

enum { POINTER_SIZE = 8 };

bool is_transfer(LLVMValueRef instruction) { return LLVMIsAMemIntrinsic(instruction); }

bool is_alias_of_operand(LLVMValueRef value) {
  return value_opcode(value) == LLVMFreeze || LLVMIsAGlobalAlias(value) ||
         is_call_to(value, "llvm.threadlocal.address") || is_call_to(value, MEMBER_MARKER);
}

static Access value_access(const LlvmUnit *unit, LLVMValueRef pointer, LLVMValueRef value,
                           bool is_write) {
  return (Access){NULL,     pointer, LLVMStoreSizeOfType(unit->layout, LLVMTypeOf(value)),
                  is_write, value,   1};
}

Accesses accesses_of(const LlvmUnit *unit, LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (opcode == LLVMLoad || opcode == LLVMStore) {
    bool is_write = opcode == LLVMStore;
    Access access = value_access(unit, LLVMGetOperand(instruction, is_write),
                                 is_write ? LLVMGetOperand(instruction, 0) : instruction, is_write);
    access.instruction = instruction;
    access.alignment = LLVMGetAlignment(instruction);
    return (Accesses){{access}, 1};
  }
  if (!is_transfer(instruction))
    return (Accesses){0};
  int64_t length;
  uint64_t size = value_as_signed(LLVMGetOperand(instruction, TRANSFER_LENGTH), &length)
                      ? MIN((uint64_t)length, UNKNOWN_SIZE)
                      : UNKNOWN_SIZE;
  Access write = {
      instruction, LLVMGetOperand(instruction, TRANSFER_DESTINATION), size, true, NULL, 1};
  Access read = {instruction, LLVMGetOperand(instruction, TRANSFER_SOURCE), size, false, NULL, 1};
  return LLVMIsAMemSetInst(instruction) ? (Accesses){{write}, 1} : (Accesses){{read, write}, 2};
}

IndexVector real_objects(Targets targets) {
  IndexVector objects = targets.objects;
  while (objects.count && objects.items[0] < FIRST_OBJECT)
    objects = (IndexVector){.items = objects.items + 1, .count = objects.count - 1};
  return objects;
}

bool targets_include(Targets targets, ObjectId object) {
  FOR_EACH (member, targets.objects)
    if (*member >= object)
      return *member == object;
  return false;
}

int64_t targets_grain(const PointsTo *analysis, Targets targets) {
  int64_t grain = 1;
  FOR_EACH (object, targets.objects)
    grain = MAX(grain, analysis->objects.items[*object].grain);
  return grain;
}

// Writes the union to `merged` unless that is NULL, and returns its size.
static uint32_t merge_objects(IndexVector left, IndexVector right, ObjectId *merged) {
  uint32_t count = 0;
  for (uint32_t in_left = 0, in_right = 0; in_left < left.count || in_right < right.count;
       count++) {
    ObjectId from_left = in_left < left.count ? left.items[in_left] : UINT32_MAX;
    ObjectId from_right = in_right < right.count ? right.items[in_right] : UINT32_MAX;
    in_left += from_left <= from_right;
    in_right += from_right <= from_left;
    if (merged)
      merged[count] = MIN(from_left, from_right);
  }
  return count;
}

// Sets of objects never change once made, so they are shared. Returns whether anything was new.
static bool widen(const PointsTo *analysis, Targets *targets, Targets more) {
  if (!more.objects.count)
    return false;
  Targets old = *targets;
  targets->offsets = old.objects.count ? offsets_join(old.offsets, more.offsets) : more.offsets;
  targets->unit = common_unit(old.unit, more.unit);
  uint32_t count = merge_objects(old.objects, more.objects, NULL);
  if (count == more.objects.count) {
    targets->objects = more.objects;
  } else if (count > old.objects.count) {
    targets->objects =
        (IndexVector){.items = NEW_ARRAY(analysis->unit->scratch, ObjectId, count), .count = count};
    merge_objects(old.objects, more.objects, targets->objects.items);
  }
  return count != old.objects.count || targets->offsets.stride != old.offsets.stride ||
         targets->unit != old.unit;
}

static void flow(PointsTo *analysis, Targets *targets, Targets more) {
  analysis->has_changed |= widen(analysis, targets, more);
}

static Targets start_of(const PointsTo *analysis, ObjectId object) {
  return (Targets){
      .objects = {.items = arena_copy(analysis->unit->scratch, &object, 1, sizeof object),
                  .count = 1}};
}

// Structs that hold one another twice have very many members, so each is looked at once.
static int64_t widest_scalar(PointsTo *analysis, LLVMTypeRef type) {
  while (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
    type = LLVMGetElementType(type);
  if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
    return LLVMTypeIsSized(type) ? (int64_t)LLVMABISizeOfType(analysis->unit->layout, type) : 1;
  int64_t widest = map_get(&analysis->grains, address_key(type));
  if (widest)
    return widest;
  for (unsigned index = 0; index < LLVMCountStructElementTypes(type); index++) {
    int64_t size = widest_scalar(analysis, LLVMStructGetTypeAtIndex(type, index));
    widest = MAX(widest, size);
  }
  return *map_slot(analysis->unit->scratch, &analysis->grains, address_key(type)) = MAX(widest, 1);
}

static Targets *targets_slot(PointsTo *analysis, LLVMValueRef value) {
  Arena *scratch = analysis->unit->scratch;
  uint32_t *number = map_slot(scratch, &analysis->target_numbers, address_key(value));
  if (!*number) {
    PUSH(scratch, &analysis->targets, (Targets){0});
    *number = analysis->targets.count;
  }
  return &analysis->targets.items[*number - 1];
}

static void add_object(PointsTo *analysis, LLVMValueRef value, int64_t grain) {
  Arena *scratch = analysis->unit->scratch;
  ObjectId object = analysis->objects.count;
  // Memory that was never written holds null pointers.
  PUSH(scratch, &analysis->objects,
       (Object){.value = value, .grain = grain, .held = start_of(analysis, NULL_OBJECT)});
  *targets_slot(analysis, value) = start_of(analysis, object);
  analysis->has_changed = true;
}

static bool is_known(const PointsTo *analysis, LLVMValueRef value) {
  return map_get(&analysis->target_numbers, address_key(value));
}

static Targets loaded_targets(PointsTo *analysis, Targets address) {
  Targets loaded = {0};
  FOR_EACH (number, address.objects) {
    const Object *object = &analysis->objects.items[*number];
    widen(analysis, &loaded, object->held);
    if (object->has_forged_pointers)
      widen(analysis, &loaded, analysis->exposed);
  }
  // Memory holds a byte offset, and only a power of two divides out of it for free.
  int64_t stride = loaded.offsets.stride;
  loaded.offsets = offsets_make(stride & -stride, loaded.offsets.residue);
  return loaded;
}

// What an instruction or constant expression gives, from what is known of its operands so far.
static Targets computed_targets(PointsTo *analysis, LLVMValueRef value) {
  if (is_alias_of_operand(value))
    return targets_of(analysis, LLVMGetOperand(value, 0));
  Targets targets = {0};
  switch (value_opcode(value)) {
  case LLVMGetElementPtr: {
    targets = targets_of(analysis, LLVMGetOperand(value, 0));
    LinearSum sum = address_sum(analysis->unit, value, targets_grain(analysis, targets));
    targets.offsets = offsets_add(targets.offsets, &sum);
    Offsets added = offsets_add((Offsets){0}, &sum);
    targets.unit = common_unit(targets.unit, common_unit(added.stride, added.residue));
    return targets;
  }
  case LLVMPHI:
  case LLVMSelect:
    for (int index = value_opcode(value) == LLVMSelect; index < LLVMGetNumOperands(value); index++)
      widen(analysis, &targets, targets_of(analysis, LLVMGetOperand(value, index)));
    return targets;
  case LLVMLoad:
    return loaded_targets(analysis, targets_of(analysis, LLVMGetOperand(value, 0)));
  case LLVMIntToPtr:
    targets = LLVMIsAConstantInt(LLVMGetOperand(value, 0)) ? analysis->wild : analysis->exposed;
    targets.unit = 1;
    return targets;
  case LLVMExtractValue:
    return analysis->exposed;
  default:
    return targets;
  }
}

Targets targets_of(PointsTo *analysis, LLVMValueRef pointer) {
  if (LLVMIsAConstantPointerNull(pointer))
    return start_of(analysis, NULL_OBJECT);
  if (LLVMIsAConstantExpr(pointer) || LLVMIsAGlobalAlias(pointer))
    return computed_targets(analysis, pointer);
  if (LLVMIsAAllocaInst(pointer) && !is_known(analysis, pointer))
    add_object(analysis, pointer, widest_scalar(analysis, LLVMGetAllocatedType(pointer)));
  if (LLVMIsAGlobalObject(pointer) && !is_known(analysis, pointer))
    add_object(analysis, pointer, widest_scalar(analysis, LLVMGlobalGetValueType(pointer)));
  return *targets_slot(analysis, pointer);
}

ObjectId object_of(PointsTo *analysis, LLVMValueRef value) {
  return targets_of(analysis, value).objects.items[0];
}

Targets access_targets(PointsTo *analysis, Access access) {
  Targets targets = targets_of(analysis, access.pointer);
  if (targets.offsets.stride == 1)
    targets.offsets.stride = common_unit(targets.unit, access.alignment);
  return targets;
}

static bool is_aggregate_constant(LLVMValueRef value) {
  return LLVMIsAConstantStruct(value) || LLVMIsAConstantArray(value);
}

// Finds the pointers that a value, or a constant inside it, turns into plain bits.
static void expose_operands(PointsTo *analysis, LLVMValueRef value) {
  LLVMOpcode opcode = value_opcode(value);
  bool exposes =
      opcode == LLVMPtrToInt || opcode == LLVMInsertValue || is_aggregate_constant(value);
  for (int index = 0; index < LLVMGetNumOperands(value); index++) {
    LLVMValueRef operand = LLVMGetOperand(value, index);
    if (LLVMIsAConstantExpr(operand) || is_aggregate_constant(operand))
      expose_operands(analysis, operand);
    if (exposes && value_is_pointer(operand))
      flow(analysis, &analysis->exposed, targets_of(analysis, operand));
  }
}

static void add_pointer_place(PointsTo *analysis, Object *object, Offsets place) {
  Offsets places = object->has_pointer_places ? offsets_join(object->pointer_places, place) : place;
  analysis->has_changed |=
      !object->has_pointer_places || places.stride != object->pointer_places.stride;
  object->pointer_places = places;
  object->has_pointer_places = true;
}

static void access_object(PointsTo *analysis, ObjectId number, Offsets place, Access access) {
  if (access.value && value_is_pointer(access.value)) {
    Targets stored = access.is_write ? targets_of(analysis, access.value) : (Targets){0};
    add_pointer_place(analysis, &analysis->objects.items[number], place);
    flow(analysis, &analysis->objects.items[number].held, stored);
    return;
  }
  Object *object = &analysis->objects.items[number];
  if (!object->has_pointer_places ||
      !offsets_overlap(place, access.size, object->pointer_places, POINTER_SIZE))
    return;
  if (!access.is_write) {
    flow(analysis, &analysis->exposed, object->held);
  } else if (!object->has_forged_pointers) {
    object->has_forged_pointers = true;
    analysis->has_changed = true;
  }
}

static void store_initializer(PointsTo *analysis, ObjectId object, LLVMValueRef constant,
                              uint64_t offset) {
  if (LLVMIsNull(constant) || LLVMIsUndef(constant))
    return;
  if (!is_aggregate_constant(constant)) {
    if (LLVMIsAConstantExpr(constant) && value_opcode(constant) != LLVMGetElementPtr)
      expose_operands(analysis, constant);
    access_object(analysis, object, (Offsets){0, (int64_t)offset},
                  value_access(analysis->unit, NULL, constant, true));
    return;
  }
  for (int index = 0; index < LLVMGetNumOperands(constant); index++) {
    uint64_t place = offset;
    member_type(analysis->unit, LLVMTypeOf(constant), index, &place);
    store_initializer(analysis, object, LLVMGetOperand(constant, index), place);
  }
}

static void visit_instruction(PointsTo *analysis, LLVMValueRef instruction) {
  expose_operands(analysis, instruction);
  if (LLVMIsAAllocaInst(instruction)) {
    targets_of(analysis, instruction);
  } else if (value_is_pointer(instruction)) {
    Targets computed = computed_targets(analysis, instruction);
    flow(analysis, targets_slot(analysis, instruction), computed);
  }
  // A pointer that is only compared still needs its object.
  if (LLVMIsAICmpInst(instruction) && value_is_pointer(LLVMGetOperand(instruction, 0))) {
    targets_of(analysis, LLVMGetOperand(instruction, 0));
    targets_of(analysis, LLVMGetOperand(instruction, 1));
  }
  if (LLVMIsAMemSetInst(instruction) && LLVMIsNull(LLVMGetOperand(instruction, TRANSFER_SOURCE))) {
    targets_of(analysis, LLVMGetOperand(instruction, TRANSFER_DESTINATION));
    return; // zeros make only null pointers
  }
  Accesses accesses = accesses_of(analysis->unit, instruction);
  for (uint32_t index = 0; index < accesses.count; index++) {
    Targets targets = targets_of(analysis, accesses.items[index].pointer);
    IndexVector objects = real_objects(targets);
    FOR_EACH (object, objects)
      access_object(analysis, *object, targets.offsets, accesses.items[index]);
  }
}

static void list_accesses(PointsTo *analysis) {
  FOR_EACH_INSTRUCTION (instruction, analysis->unit->top) {
    Accesses accesses = accesses_of(analysis->unit, instruction);
    FOR_EACH (access, accesses)
      PUSH(analysis->unit->scratch, &analysis->accesses, *access);
  }
}

PointsTo find_points_to(const LlvmUnit *unit) {
  PointsTo analysis = {.unit = unit};
  for (ObjectId object = 0; object < FIRST_OBJECT; object++) {
    PUSH(unit->scratch, &analysis.objects, (Object){.grain = 1});
    widen(&analysis, &analysis.wild, start_of(&analysis, object));
  }
  analysis.wild.offsets.stride = 1;
  analysis.exposed = analysis.wild;
  for (uint32_t index = 0; index < unit->interface->arguments.count; index++) {
    Argument *argument = &unit->interface->arguments.items[index];
    if (argument->kind == ARGUMENT_SCALAR)
      continue;
    add_object(&analysis, LLVMGetParam(unit->top, index), argument->type.size);
    LAST(analysis.objects).argument = argument;
  }
  list_accesses(&analysis);
  do {
    analysis.has_changed = false;
    FOR_EACH_INSTRUCTION (instruction, unit->top)
      visit_instruction(&analysis, instruction);
    for (ObjectId object = FIRST_OBJECT; object < analysis.objects.count; object++) {
      LLVMValueRef global = LLVMIsAGlobalVariable(analysis.objects.items[object].value);
      if (global && !LLVMIsDeclaration(global))
        store_initializer(&analysis, object, LLVMGetInitializer(global), 0);
    }
  } while (analysis.has_changed);
  return analysis;
}
