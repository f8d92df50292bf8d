#include "front/llvm_debug.h"

#include "support/number.h"
#include "support/text.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

// The C API has no accessors for these, so they are read as operands of the metadata nodes.
enum { NAME_OPERAND = 1, TYPE_OPERAND = 3, SIGNATURE_OPERAND = 4, LOOP_START_OPERAND = 1 };
enum {
  DWARF_ARRAY_TYPE = 1,
  DWARF_ENUMERATION_TYPE = 4,
  DWARF_POINTER_TYPE = 0x0f,
  DWARF_REFERENCE_TYPE = 0x10,
  DWARF_RVALUE_REFERENCE_TYPE = 0x42
};
enum { LONGEST_CHAIN = 1000 }; // of types or scopes, which in a file of IR may go round in a circle

// LLVM keeps one copy of each string in metadata, so its address identifies it.
static uint32_t string_number(LlvmUnit *unit, const char *characters, unsigned length) {
  uint32_t *number = map_slot(unit->scratch, &unit->string_numbers, address_key(characters));
  if (!*number) {
    PUSH(unit->scratch, &unit->strings, text_copy(unit->arena, characters, length));
    *number = unit->strings.count;
  }
  return *number;
}

static const char *numbered_string(const LlvmUnit *unit, uint32_t number) {
  return number ? unit->strings.items[number - 1] : NULL;
}

static const char *keep_string(LlvmUnit *unit, const char *characters, unsigned length) {
  return length ? numbered_string(unit, string_number(unit, characters, length)) : NULL;
}

static LLVMValueRef metadata_operand(const LlvmUnit *unit, LLVMValueRef node, uint32_t index) {
  uint32_t count = LLVMGetMDNodeNumOperands(node);
  if (index >= count)
    return NULL;
  LLVMValueRef *operands = NEW_ARRAY(unit->scratch, LLVMValueRef, count);
  LLVMGetMDNodeOperands(node, operands);
  return operands[index];
}

static bool metadata_is(LLVMValueRef node, LLVMMetadataKind kind) {
  return node && LLVMGetMetadataKind(LLVMValueAsMetadata(node)) == kind;
}

static uint32_t name_number(LlvmUnit *unit, LLVMValueRef node) {
  LLVMValueRef name = metadata_operand(unit, node, NAME_OPERAND);
  unsigned length = 0;
  const char *characters = name ? LLVMGetMDString(name, &length) : NULL;
  return length ? string_number(unit, characters, length) : 0;
}

// Our own compilations have the directory ".", so that paths stay as the user gave them.
static const char *keep_path(LlvmUnit *unit, const char *directory, unsigned directory_length,
                             const char *name, unsigned length) {
  if (!length || *name == '/' || !directory_length || *directory != '/')
    return keep_string(unit, name, length);
  uint32_t *number = map_slot(unit->scratch, &unit->string_numbers,
                              hash_combine(address_key(directory), address_key(name)));
  if (!*number) {
    PUSH(
        unit->scratch, &unit->strings,
        text_format(unit->arena, "%.*s/%.*s", (int)directory_length, directory, (int)length, name));
    *number = unit->strings.count;
  }
  return numbered_string(unit, *number);
}

static const char *file_name(LlvmUnit *unit, LLVMMetadataRef file) {
  if (!file)
    return NULL;
  unsigned length, directory_length;
  const char *name = LLVMDIFileGetFilename(file, &length);
  const char *directory = LLVMDIFileGetDirectory(file, &directory_length);
  return keep_path(unit, directory, directory_length, name, length);
}

Location value_location(LlvmUnit *unit, LLVMValueRef value) {
  unsigned length = 0, directory_length = 0;
  const char *name = LLVMGetDebugLocFilename(value, &length);
  if (!length)
    return NOWHERE;
  const char *directory = LLVMGetDebugLocDirectory(value, &directory_length);
  return (Location){keep_path(unit, directory, directory_length, name, length),
                    LLVMGetDebugLocLine(value),
                    LLVMIsAInstruction(value) ? LLVMGetDebugLocColumn(value) : 0};
}

Location nearest_location(LlvmUnit *unit, LLVMValueRef instruction) {
  for (; instruction; instruction = next_instruction(instruction))
    if (LLVMGetDebugLocLine(instruction))
      return value_location(unit, instruction);
  return unit->interface->location;
}

static Location place_location(LlvmUnit *unit, LLVMMetadataRef place) {
  return (Location){file_name(unit, LLVMDIScopeGetFile(LLVMDILocationGetScope(place))),
                    LLVMDILocationGetLine(place), LLVMDILocationGetColumn(place)};
}

const Directive *enclosing_pipeline(LlvmUnit *unit, LLVMValueRef instruction,
                                    bool of_functions_only) {
  const Directive *outermost = NULL;
  for (LLVMMetadataRef place = LLVMInstructionGetDebugLoc(instruction); place;
       place = LLVMDILocationGetInlinedAt(place))
    FOR_EACH_DIRECTIVE (directive, unit->interface->directives, DIRECTIVE_PIPELINE)
      if (directive_is_on(directive) && !(of_functions_only && directive->loop.file) &&
          span_contains(directive->scope, place_location(unit, place)))
        outermost = directive;
  return outermost;
}

bool is_in_dataflow(LlvmUnit *unit, LLVMValueRef instruction) {
  FOR_EACH_DIRECTIVE (directive, unit->interface->directives, DIRECTIVE_DATAFLOW)
    if (span_contains(directive->scope, value_location(unit, instruction)))
      return true;
  return false;
}

// NULL for a place that has lost its function.
static const char *function_at(LlvmUnit *unit, LLVMMetadataRef place) {
  enum { SCOPE_OPERAND = 1, FUNCTION_NAME_OPERAND = 2 };
  LLVMValueRef scope = LLVMMetadataAsValue(unit->context, LLVMDILocationGetScope(place));
  for (int step = 0; scope && !metadata_is(scope, LLVMDISubprogramMetadataKind); step++)
    scope = step < LONGEST_CHAIN ? metadata_operand(unit, scope, SCOPE_OPERAND) : NULL;
  LLVMValueRef name = scope ? metadata_operand(unit, scope, FUNCTION_NAME_OPERAND) : NULL;
  unsigned length = 0;
  const char *characters = name ? LLVMGetMDString(name, &length) : NULL;
  return keep_string(unit, characters, length);
}

static const InlinedCall *inlined_call(LlvmUnit *unit, LLVMMetadataRef place) {
  const InlinedCall *first = NULL, **next = &first;
  for (LLVMMetadataRef site; place && (site = LLVMDILocationGetInlinedAt(place)); place = site) {
    uint32_t *number = map_slot(unit->scratch, &unit->call_numbers, address_key(site));
    if (*number) {
      *next = unit->calls.items[*number - 1];
      break;
    }
    InlinedCall *call = NEW(unit->arena, InlinedCall);
    *call = (InlinedCall){function_at(unit, place), place_location(unit, site), NULL};
    PUSH(unit->scratch, &unit->calls, call);
    *number = unit->calls.count;
    *next = call;
    next = &call->caller;
  }
  return first;
}

static LLVMMetadataRef loop_start(const LlvmUnit *unit, LLVMValueRef branch) {
  LLVMValueRef loop = LLVMGetMetadata(branch, metadata_kind(unit, "llvm.loop"));
  LLVMValueRef start = loop ? metadata_operand(unit, loop, LOOP_START_OPERAND) : NULL;
  return metadata_is(start, LLVMDILocationMetadataKind) ? LLVMValueAsMetadata(start) : NULL;
}

Location loop_location(LlvmUnit *unit, LLVMValueRef branch) {
  LLVMMetadataRef start = loop_start(unit, branch);
  return start ? place_location(unit, start) : NOWHERE;
}

static const char *location_key(const LlvmUnit *unit, Location location) {
  return text_format(unit->scratch, "%s:%u:%u", location.file, location.line, location.column);
}

// As clang writes a labelled loop, the label's block jumps to the header, and so does the latch.
static void record_labels_of(LlvmUnit *unit, LLVMValueRef function) {
  Map labels = {0}; // of headers
  uint32_t label = 0;
  FOR_EACH_INSTRUCTION (instruction, function) {
    if (is_call_to(instruction, "llvm.dbg.label"))
      label = name_number(unit, LLVMGetOperand(instruction, 0));
    if (LLVMIsABranchInst(instruction)) {
      uint64_t target = address_key(LLVMGetSuccessor(instruction, 0));
      Location loop = loop_location(unit, instruction);
      if (loop.file)
        *string_map_slot(unit->scratch, &unit->loop_labels, location_key(unit, loop)) =
            map_get(&labels, target);
      else if (label && !LLVMIsConditional(instruction))
        *map_slot(unit->scratch, &labels, target) = label;
    }
    if (LLVMIsATerminatorInst(instruction))
      label = 0;
  }
}

void record_loop_labels(LlvmUnit *unit) {
  show_debug_records(unit, true);
  FOR_EACH_FUNCTION (function, unit->module)
    record_labels_of(unit, function);
  show_debug_records(unit, false);
}

void describe_loop(LlvmUnit *unit, LLVMValueRef branch, Block *header) {
  Location loop = loop_location(unit, branch);
  if (loop.file || !header->loop.call)
    header->loop.call = inlined_call(unit, loop.file ? loop_start(unit, branch)
                                                     : LLVMInstructionGetDebugLoc(branch));
  if (!loop.file)
    return;
  header->location = loop;
  LoopWishes wishes = {.unrolled_by = enclosing_pipeline(unit, branch, true)};
  if (wishes.unrolled_by)
    header->loop.wishes = arena_copy(unit->arena, &wishes, 1, sizeof wishes);
  header->name =
      numbered_string(unit, string_map_get(&unit->loop_labels, location_key(unit, loop)));
}

void show_debug_records(const LlvmUnit *unit, bool as_calls) {
  LLVMSetIsNewDbgInfoFormat(unit->module, !as_calls);
}

LLVMValueRef described_value(LLVMValueRef call) {
  if (!is_call_to(call, "llvm.dbg.value") && !is_call_to(call, "llvm.dbg.declare"))
    return NULL;
  if (!metadata_is(LLVMGetOperand(call, 0), LLVMLocalAsMetadataMetadataKind) &&
      !metadata_is(LLVMGetOperand(call, 0), LLVMConstantAsMetadataMetadataKind))
    return NULL;
  LLVMValueRef value;
  LLVMGetMDNodeOperands(LLVMGetOperand(call, 0), &value);
  return value;
}

static bool is_typedef_or_qualifier(LLVMValueRef type) {
  return metadata_is(type, LLVMDIDerivedTypeMetadataKind) &&
         !LLVMDITypeGetSizeInBits(LLVMValueAsMetadata(type));
}

static bool is_array_variable(const LlvmUnit *unit, LLVMValueRef variable) {
  LLVMValueRef type = metadata_operand(unit, variable, TYPE_OPERAND);
  for (int step = 0; step < LONGEST_CHAIN && is_typedef_or_qualifier(type); step++)
    type = metadata_operand(unit, type, TYPE_OPERAND);
  return type && LLVMGetDINodeTag(LLVMValueAsMetadata(type)) == DWARF_ARRAY_TYPE;
}

static Variable read_variable(LlvmUnit *unit, LLVMValueRef node) {
  LLVMMetadataRef variable = LLVMValueAsMetadata(node);
  return (Variable){
      .name = numbered_string(unit, name_number(unit, node)),
      .location = {file_name(unit, LLVMDIVariableGetFile(variable)),
                   LLVMDIVariableGetLine(variable), 0},
      .is_array = is_array_variable(unit, node),
  };
}

Variable described_variable(LlvmUnit *unit, LLVMValueRef call) {
  return read_variable(unit, LLVMGetOperand(call, 1));
}

#define DECLARATION_MARK "weft.declaration"

void remember_declarations(LlvmUnit *unit) {
  show_debug_records(unit, true);
  FOR_EACH_INSTRUCTION (instruction, unit->top)
    if (is_call_to(instruction, "llvm.dbg.declare") &&
        LLVMIsAAllocaInst(described_value(instruction)))
      LLVMSetMetadata(described_value(instruction), metadata_kind(unit, DECLARATION_MARK),
                      LLVMGetOperand(instruction, 1));
  show_debug_records(unit, false);
}

Variable object_variable(LlvmUnit *unit, LLVMValueRef object) {
  if (LLVMIsAGlobalVariable(object))
    return global_variable(unit, object);
  LLVMValueRef node = LLVMIsAAllocaInst(object)
                          ? LLVMGetMetadata(object, metadata_kind(unit, DECLARATION_MARK))
                          : NULL;
  return node ? read_variable(unit, node) : (Variable){0};
}

// The C API gives the encoding only as text.
static ValueType read_basic_type(LLVMValueRef node) {
  uint32_t width = (uint32_t)LLVMDITypeGetSizeInBits(LLVMValueAsMetadata(node));
  char *text = LLVMPrintValueToString(node);
  ValueType type = {.width = strstr(text, "DW_ATE_boolean") ? 1 : width,
                    .is_signed = strstr(text, "DW_ATE_signed"),
                    .size = width / 8,
                    .is_float = strstr(text, "DW_ATE_float")};
  LLVMDisposeMessage(text);
  bool fits = type.is_float ? width == 32 || width == 64 : type.size && width <= MAXIMUM_WIDTH;
  return fits ? type : (ValueType){0};
}

static ValueType read_number_type(const LlvmUnit *unit, LLVMValueRef type, bool is_pointer) {
  int pointers = 0;
  for (int step = 0; type && step < LONGEST_CHAIN; step++) {
    if (metadata_is(type, LLVMDIBasicTypeMetadataKind))
      return pointers == is_pointer ? read_basic_type(type) : (ValueType){0};
    unsigned tag = LLVMGetDINodeTag(LLVMValueAsMetadata(type));
    if (!metadata_is(type, LLVMDIDerivedTypeMetadataKind) && tag != DWARF_ENUMERATION_TYPE &&
        (tag != DWARF_ARRAY_TYPE || !pointers))
      break;
    pointers += tag == DWARF_POINTER_TYPE || tag == DWARF_REFERENCE_TYPE ||
                tag == DWARF_RVALUE_REFERENCE_TYPE;
    type = metadata_operand(unit, type, TYPE_OPERAND);
  }
  return (ValueType){0};
}

ValueType described_type(const LlvmUnit *unit, LLVMValueRef call, bool is_pointer) {
  return read_number_type(unit, metadata_operand(unit, LLVMGetOperand(call, 1), TYPE_OPERAND),
                          is_pointer);
}

ValueType described_result(const LlvmUnit *unit, LLVMValueRef function) {
  static const uint32_t path[] = {SIGNATURE_OPERAND, TYPE_OPERAND, 0};
  LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
  LLVMValueRef node = subprogram ? LLVMMetadataAsValue(unit->context, subprogram) : NULL;
  for (size_t step = 0; node && step < COUNT_OF(path); step++)
    node = metadata_operand(unit, node, path[step]);
  return read_number_type(unit, node, false);
}

const char *described_label(LlvmUnit *unit, LLVMValueRef call) {
  return numbered_string(unit, name_number(unit, LLVMGetOperand(call, 0)));
}

Variable global_variable(LlvmUnit *unit, LLVMValueRef global) {
  Variable variable = {0};
  size_t count;
  LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
  for (unsigned index = 0; index < count; index++) {
    LLVMMetadataRef entry = LLVMValueMetadataEntriesGetMetadata(entries, index);
    if (LLVMGetMetadataKind(entry) == LLVMDIGlobalVariableExpressionMetadataKind)
      variable = read_variable(
          unit,
          LLVMMetadataAsValue(unit->context, LLVMDIGlobalVariableExpressionGetVariable(entry)));
  }
  LLVMDisposeValueMetadataEntries(entries);
  return variable;
}
