#include "front/llvm_signature.h"

#include "front/llvm_debug.h"
#include "front/llvm_points_to.h"
#include "front/llvm_text.h"
#include "front/llvm_top.h"
#include "support/number.h"
#include "support/text.h"

#include <llvm-c/DebugInfo.h>

enum { LARGEST_KNOWN_SIZE = 1 << 30 };

typedef struct {
  LlvmUnit *unit;
  Location location;
  ValueVector descriptions; // calls of llvm.dbg.*
  Map description_numbers;  // of the values that they describe, counting from 1
} Reader;

static LLVMAttributeRef find_attribute(const LlvmUnit *unit, uint32_t place, const char *name) {
  return LLVMGetEnumAttributeAtIndex(unit->top, place, attribute_kind(name));
}

static uint64_t member_count(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMStructTypeKind:
    return LLVMCountStructElementTypes(type);
  case LLVMArrayTypeKind:
    return MIN(LLVMGetArrayLength2(type), MAXIMUM_WIDTH);
  case LLVMVectorTypeKind:
    return LLVMGetVectorSize(type);
  default:
    return 0;
  }
}

static _Noreturn void refuse_type(const Reader *reader, LLVMTypeRef type) {
  fail_at(reader->location,
          "the type '%s' cannot be a port\n"
          "use integers, floats and doubles, and at most %d bits in one value",
          LLVMPrintTypeToString(type), MAXIMUM_WIDTH);
}

static void add_members(const Reader *reader, MemberVector *members, LLVMTypeRef type,
                        const char *name, uint64_t offset) {
  const LlvmUnit *unit = reader->unit;
  if (type_is_integer(type) || type_is_float(type)) {
    if (8 * offset + type_width(unit, type) > MAXIMUM_WIDTH)
      refuse_type(reader, type);
    PUSH(unit->arena, members,
         (Member){name, 8 * (uint32_t)offset, type_width(unit, type), false, type_is_float(type)});
  } else if (!member_count(type) || (LLVMGetTypeKind(type) == LLVMVectorTypeKind &&
                                     type_width(unit, LLVMGetElementType(type)) % 8)) {
    refuse_type(reader, type);
  }
  for (uint32_t index = 0; index < member_count(type); index++) {
    uint64_t place = offset;
    LLVMTypeRef member = member_type(unit, type, index, &place);
    add_members(reader, members, member, text_format(unit->arena, "%s.%u", name, index), place);
  }
}

// IR has no signs, so an integer counts as signed unless the front end says otherwise.
static ValueType read_type(const Reader *reader, LLVMTypeRef type, uint32_t place,
                           ValueType described) {
  const LlvmUnit *unit = reader->unit;
  MemberVector members = {0};
  add_members(reader, &members, type, "", 0);
  ValueType value = {.size = (uint32_t)LLVMABISizeOfType(unit->layout, type)};
  if (value.size > MAXIMUM_WIDTH / 8)
    refuse_type(reader, type);
  if (member_count(type)) {
    value.width = 8 * value.size;
    value.members = members;
    return value;
  }
  value.width = type_width(unit, type);
  value.is_float = type_is_float(type);
  value.is_signed = described.width ? described.is_signed
                                    : value.width > 1 && !value.is_float &&
                                          !find_attribute(unit, place, "zeroext");
  return value;
}

static void list_descriptions(Reader *reader) {
  LlvmUnit *unit = reader->unit;
  FOR_EACH_INSTRUCTION (instruction, unit->top) {
    LLVMValueRef value = described_value(instruction);
    LLVMMetadataRef place = LLVMInstructionGetDebugLoc(instruction);
    if (!value || !place || LLVMDILocationGetInlinedAt(place) ||
        map_get(&reader->description_numbers, address_key(value)))
      continue;
    PUSH(unit->scratch, &reader->descriptions, instruction);
    *map_slot(unit->scratch, &reader->description_numbers, address_key(value)) =
        reader->descriptions.count;
  }
}

// Unoptimised code describes the slot that the parameter is stored in, a bool after widening it.
static LLVMValueRef find_description(const Reader *reader, LLVMValueRef value) {
  for (;;) {
    uint32_t number = map_get(&reader->description_numbers, address_key(value));
    if (number)
      return reader->descriptions.items[number - 1];
    LLVMUseRef use = LLVMIsAAllocaInst(value) ? NULL : LLVMGetFirstUse(value);
    value = use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
    if (LLVMIsAStoreInst(value))
      value = LLVMIsAAllocaInst(LLVMGetOperand(value, 1));
    else
      value = LLVMIsAZExtInst(value);
    if (!value)
      return NULL;
  }
}

static const char *name_in_ir(const LlvmUnit *unit, LLVMValueRef parameter, uint32_t number) {
  const char *name = written_name(unit->arena, parameter);
  return *name ? name : text_format(unit->arena, "argument%u", number);
}

static Argument read_parameter(const Reader *reader, uint32_t index) {
  LlvmUnit *unit = reader->unit;
  LLVMValueRef parameter = LLVMGetParam(unit->top, index);
  LLVMValueRef description = find_description(reader, parameter);
  Argument argument = {.is_read = true, .location = reader->location};
  if (description) {
    argument.name = described_variable(unit, description).name;
    argument.type = described_type(unit, description, value_is_pointer(parameter));
  }
  if (!argument.name)
    argument.name = name_in_ir(unit, parameter, unit->interface->arguments.count);
  LLVMAttributeRef copy = find_attribute(unit, index + 1, "byval");
  if (copy || !value_is_pointer(parameter)) {
    argument.type =
        read_type(reader, copy ? LLVMGetTypeAttributeValue(copy) : LLVMTypeOf(parameter), index + 1,
                  argument.type);
    return argument;
  }
  LLVMAttributeRef extent = find_attribute(unit, index + 1, "dereferenceable");
  argument.kind = ARGUMENT_POINTER;
  argument.length = extent ? LLVMGetEnumAttributeValue(extent) : 0;
  argument.type.size = MAX(argument.type.size, 1);
  return argument;
}

Interface *read_signature(LlvmUnit *unit, const char *file) {
  const char *symbol = value_name(unit->top);
  Reader reader = {.unit = unit, .location = value_location(unit, unit->top)};
  if (!reader.location.file)
    reader.location =
        locate_definition(unit->scratch, text_format(unit->arena, "%s", file), symbol);
  Interface *interface = unit->interface = NEW(unit->arena, Interface);
  *interface = (Interface){.name = plain_name(unit->arena, symbol), .location = reader.location};
  LLVMTypeRef signature = LLVMGlobalGetValueType(unit->top), result = LLVMGetReturnType(signature);
  if (LLVMIsFunctionVarArg(signature))
    refuse_type(&reader, signature);
  LLVMAttributeRef slot = find_attribute(unit, 1, "sret");
  if (slot)
    result = LLVMGetTypeAttributeValue(slot);
  if (!type_is_void(result))
    interface->result =
        read_type(&reader, result, LLVMAttributeReturnIndex, described_result(unit, unit->top));
  show_debug_records(unit, true);
  list_descriptions(&reader);
  for (uint32_t index = slot != NULL; index < LLVMCountParams(unit->top); index++) {
    Argument argument = read_parameter(&reader, index);
    PUSH(unit->arena, &interface->arguments, argument);
  }
  show_debug_records(unit, false);
  return interface;
}

// What the accesses of one object have in common.
typedef struct {
  int64_t unit;          // divides every number's size; zero if there are none
  int64_t transfer_unit; // the same for copies and fills
  uint64_t end;          // of those at fixed offsets
  uint32_t float_sizes;  // a bit for each
  bool has_integers, is_zero_extended, is_written;
  LLVMValueRef pointer_access;
} Evidence;

static void note_number(const LlvmUnit *unit, Evidence *evidence, Access access) {
  LLVMTypeRef type = LLVMTypeOf(access.value);
  if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
    type = LLVMGetElementType(type);
  int64_t size = (int64_t)LLVMStoreSizeOfType(unit->layout, type);
  evidence->unit = common_unit(evidence->unit, size);
  evidence->float_sizes |= type_is_float(type) ? (uint32_t)size : 0;
  evidence->has_integers |= !type_is_float(type);
  LLVMUseRef use = access.is_write ? NULL : LLVMGetFirstUse(access.value);
  evidence->is_zero_extended |= use && LLVMIsAZExtInst(LLVMGetUser(use));
}

static int64_t transfer_alignment(Access access) {
  LLVMAttributeRef alignment = LLVMGetCallSiteEnumAttribute(
      access.instruction, 1 + (access.is_write ? TRANSFER_DESTINATION : TRANSFER_SOURCE),
      attribute_kind("align"));
  return alignment ? (int64_t)LLVMGetEnumAttributeValue(alignment) : 1;
}

static void note_access(const LlvmUnit *unit, Evidence *evidence, Access access, Offsets offsets) {
  evidence->is_written |= access.is_write;
  if (!offsets.stride && access.size != UNKNOWN_SIZE)
    evidence->end = MAX(evidence->end, (uint64_t)offsets.residue + access.size);
  if (!access.value)
    evidence->transfer_unit = common_unit(
        evidence->transfer_unit, common_unit((int64_t)access.size, transfer_alignment(access)));
  else if (value_is_pointer(access.value))
    evidence->pointer_access = access.instruction;
  else
    note_number(unit, evidence, access);
}

static ValueType infer_element(const Evidence *evidence, uint64_t extent) {
  int64_t size = evidence->unit ? evidence->unit : MAX(evidence->transfer_unit, 1);
  size = common_unit(common_unit(size, (int64_t)extent), MAXIMUM_WIDTH / 8);
  bool is_float = !evidence->has_integers && evidence->float_sizes == size;
  return (ValueType){.width = 8 * (uint32_t)size,
                     .is_signed = !is_float && !evidence->is_zero_extended,
                     .size = (uint32_t)size,
                     .is_float = is_float};
}

static void finish_argument(LlvmUnit *unit, Argument *argument, const Evidence *evidence) {
  if (evidence->pointer_access)
    fail_at(nearest_location(unit, evidence->pointer_access),
            "'%s' holds a pointer, so it cannot be a port\n"
            "an address means nothing outside the design: use an index",
            argument->name);
  uint64_t extent = argument->length;
  if (!argument->type.width)
    argument->type = infer_element(evidence, extent);
  argument->is_written = evidence->is_written;
  bool has_length =
      extent > argument->type.size && extent >= evidence->end && extent <= LARGEST_KNOWN_SIZE;
  argument->kind = has_length ? ARGUMENT_ARRAY : ARGUMENT_POINTER;
  argument->length = has_length ? divide_up(extent, argument->type.size) : 0;
}

void finish_pointer_arguments(LlvmUnit *unit) {
  PointsTo analysis = find_points_to(unit);
  Evidence *evidence = NEW_ARRAY(unit->scratch, Evidence, analysis.objects.count);
  FOR_EACH (access, analysis.accesses) {
    Targets targets = targets_of(&analysis, access->pointer);
    FOR_EACH (object, targets.objects)
      note_access(unit, &evidence[*object], *access, targets.offsets);
  }
  FOR_EACH (object, analysis.objects)
    if (object->argument)
      finish_argument(unit, object->argument, &evidence[object - analysis.objects.items]);
}
