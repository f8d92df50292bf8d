#include "front/llvm_streams.h"

#include "front/llvm_debug.h"
#include "front/llvm_edit.h"
#include "front/llvm_local_streams.h"
#include "front/llvm_points_to.h"

// A probe is a load of less than a byte, which no C makes. Its width says what it asks.
enum { WORD_PROBE_WIDTH = 1, ROOM_PROBE_WIDTH = 2 };

#define STREAM_MARK "weft.stream"

static LLVMValueRef mark_access(const LlvmUnit *unit, LLVMValueRef access) {
  LLVMSetVolatile(access, true);
  LLVMSetAlignment(access, 1);
  LLVMSetMetadata(access, metadata_kind(unit, STREAM_MARK),
                  LLVMMetadataAsValue(unit->context, LLVMMDNodeInContext2(unit->context, NULL, 0)));
  return access;
}

static void move_word(const LlvmUnit *unit, LLVMValueRef call, bool is_put) {
  LLVMTypeRef type = LLVMIntTypeInContext(
      unit->context, 8 * (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(call, 2)));
  LLVMValueRef load = LLVMBuildLoad2(unit->builder, type, LLVMGetOperand(call, is_put), "");
  LLVMValueRef store = LLVMBuildStore(unit->builder, load, LLVMGetOperand(call, !is_put));
  LLVMSetAlignment(is_put ? load : store, 1);
  mark_access(unit, is_put ? store : load);
}

static void probe(const LlvmUnit *unit, LLVMValueRef call, bool asks_for_room) {
  LLVMTypeRef type =
      LLVMIntTypeInContext(unit->context, asks_for_room ? ROOM_PROBE_WIDTH : WORD_PROBE_WIDTH);
  LLVMValueRef status =
      mark_access(unit, LLVMBuildLoad2(unit->builder, type, LLVMGetOperand(call, 0), ""));
  LLVMReplaceAllUsesWith(call,
                         LLVMBuildIntCast2(unit->builder, status, LLVMTypeOf(call), false, ""));
}

static StreamCalls find_stream_calls(const LlvmUnit *unit) {
  static const struct {
    const char *name;
    bool is_probe, is_writer;
  } functions[] = {{"weft_stream_take", false, false},
                   {"weft_stream_put", false, true},
                   {"weft_stream_has_word", true, false},
                   {"weft_stream_has_room", true, true}};
  StreamCalls found = {0};
  for (size_t index = 0; index < COUNT_OF(functions); index++) {
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, functions[index].name);
    ValueVector calls = function ? calls_of(unit, function) : (ValueVector){0};
    FOR_EACH (call, calls) {
      int64_t size;
      unsigned count = functions[index].is_probe ? 2 : 3;
      if (LLVMGetNumArgOperands(*call) != count ||
          !value_as_signed(LLVMGetOperand(*call, count - 1), &size) || size < 1 ||
          size > MAXIMUM_WIDTH / 8)
        continue; // and is refused as a call of an undefined function
      PUSH(unit->scratch, &found,
           (StreamCall){*call, functions[index].is_probe, functions[index].is_writer});
    }
  }
  return found;
}

// Returns whether there are any.
static bool replace_stream_calls(LlvmUnit *unit) {
  StreamCalls calls = find_stream_calls(unit);
  if (calls.count || unit->interface->directives.count) // STREAM names a variable by its place
    remember_declarations(unit);
  separate_local_streams(unit, calls);
  calls = find_stream_calls(unit);
  FOR_EACH (use, calls) {
    position_before(unit, use->call);
    (use->is_probe ? probe : move_word)(unit, use->call, use->is_writer);
    LLVMInstructionEraseFromParent(use->call);
  }
  return calls.count;
}

bool is_stream_probe(const LlvmUnit *unit, LLVMValueRef load) {
  return LLVMIsALoadInst(load) && LLVMGetVolatile(load) && type_is_integer(LLVMTypeOf(load)) &&
         type_width(unit, LLVMTypeOf(load)) <= ROOM_PROBE_WIDTH;
}

// Is shown each access of each object; the argument is NULL for a variable.
typedef void Visitor(LlvmUnit *unit, Access access, Offsets offsets, Argument *argument);

static void visit_accesses(LlvmUnit *unit, Visitor *visit) {
  PointsTo analysis = find_points_to(unit);
  FOR_EACH (access, analysis.accesses) {
    Targets targets = targets_of(&analysis, access->pointer);
    IndexVector objects = real_objects(targets);
    FOR_EACH (object, objects)
      visit(unit, *access, targets.offsets, analysis.objects.items[*object].argument);
  }
}

static void note_direction(LlvmUnit *unit, LLVMValueRef instruction, Argument *stream,
                           bool writes) {
  *(writes ? &stream->is_written : &stream->is_read) = true;
  if (stream->is_read && stream->is_written)
    fail_at(
        nearest_location(unit, instruction),
        "the stream '%s' is used both as an input and as an output\n"
        "pass one stream for each direction; weft_empty is for inputs, and weft_full for outputs",
        stream->name);
}

static void visit_stream(LlvmUnit *unit, Access access, Offsets offsets, Argument *argument) {
  bool is_stream = argument && argument->kind == ARGUMENT_STREAM;
  bool is_marked = LLVMGetMetadata(access.instruction, metadata_kind(unit, STREAM_MARK));
  bool is_probe = is_marked && is_stream_probe(unit, access.instruction);
  if (is_marked && argument && !is_stream)
    fail_at(nearest_location(unit, access.instruction),
            "this stream lies within the argument '%s'\npass a pointer to the stream alone",
            argument->name);
  if (!is_stream)
    return;
  if (!is_marked || offsets.stride || offsets.residue ||
      (!is_probe && access.size != argument->type.size))
    fail_at(nearest_location(unit, access.instruction),
            "this reaches into the stream '%s'\nuse it only through the macros of <weft/stream.h>",
            argument->name);
  argument->is_probed |= is_probe;
  note_direction(unit, access.instruction, argument,
                 is_probe ? type_width(unit, LLVMTypeOf(access.instruction)) == ROOM_PROBE_WIDTH
                          : access.is_write);
}

void classify_streams(LlvmUnit *unit) {
  bool has_any = replace_stream_calls(unit);
  FOR_EACH (argument, unit->interface->arguments)
    if (argument->kind == ARGUMENT_STREAM) {
      argument->is_read = argument->is_written = false;
      has_any = argument->is_volatile = true;
    }
  if (!has_any)
    return;
  visit_accesses(unit, visit_stream);
  run_passes(unit, "function(sroa<preserve-cfg>)");
  FOR_EACH (argument, unit->interface->arguments)
    if (argument->kind == ARGUMENT_STREAM)
      argument->is_read = !argument->is_written;
}

static bool is_sequence(const Argument *argument) {
  return argument && argument->kind == ARGUMENT_ARRAY && argument_is_queued(argument);
}

// LLVM would drop a load whose word goes unused, or move it under a condition.
static void visit_sequence(LlvmUnit *unit, Access access, Offsets offsets, Argument *argument) {
  (void)offsets;
  if (!is_sequence(argument) || access.is_write)
    return;
  if (argument->is_written)
    fail_at(nearest_location(unit, access.instruction),
            "'%s' is both read and written, and a queue goes one way\n"
            "keep the value in a variable, or pass one array for each direction",
            argument->name);
  if (LLVMIsALoadInst(access.instruction))
    LLVMSetVolatile(access.instruction, true);
}

void classify_sequences(LlvmUnit *unit) {
  bool has_any = false;
  FOR_EACH (argument, unit->interface->arguments)
    if (is_sequence(argument)) {
      argument->is_read = !argument->is_written; // to write a part of a word reads nothing
      has_any = true;
    }
  if (has_any)
    visit_accesses(unit, visit_sequence);
}
