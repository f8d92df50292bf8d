#include "front/llvm_local_streams.h"

#include "front/llvm_debug.h"
#include "front/llvm_edit.h"
#include "front/llvm_objects.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

#define STREAM_PREFIX "weft.stream."

enum { STREAM_SIZE = 32, MOST_STREAMS_IN_A_VARIABLE = 256 }; // the size is of WEFT_STREAM's struct

// Where a stream may lie. An argument has no stand-in.
typedef struct {
  LLVMValueRef object;
  int64_t offset;
  LLVMValueRef stand_in;
} Place;

typedef VECTOR(Place) PlaceVector;

typedef struct {
  LlvmUnit *unit;
  PointsTo analysis;
  PlaceVector streams;
} Separator;

const Memory *local_stream_of(const LlvmUnit *unit, LLVMValueRef object) {
  if (!LLVMIsAGlobalVariable(object) || !name_starts_with(object, STREAM_PREFIX))
    return NULL;
  return &unit->local_streams.items[strtoul(value_name(object) + strlen(STREAM_PREFIX), NULL, 10)];
}

static LLVMTypeRef integer_type(const LlvmUnit *unit, uint32_t width) {
  return LLVMIntTypeInContext(unit->context, width);
}

static LLVMValueRef bytes_on(const LlvmUnit *unit, LLVMValueRef pointer, int64_t offset) {
  LLVMValueRef count = LLVMConstInt(integer_type(unit, 64), (uint64_t)offset, true);
  return LLVMBuildGEP2(unit->builder, integer_type(unit, 8), pointer, &count, 1, "");
}

static LLVMValueRef stand_in_for(Separator *separator, Place place, LLVMValueRef call) {
  LlvmUnit *unit = separator->unit;
  FOR_EACH (known, separator->streams)
    if (known->object == place.object && known->offset == place.offset)
      return known->stand_in;
  uint32_t size =
      (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(call, LLVMGetNumArgOperands(call) - 1));
  LLVMTypeRef type = LLVMArrayType2(integer_type(unit, 8), UINT64_C(2) * size);
  place.stand_in = LLVMAddGlobal(
      unit->module, type, text_format(unit->scratch, STREAM_PREFIX "%u", separator->streams.count));
  LLVMSetInitializer(place.stand_in, LLVMConstNull(type));
  PUSH(unit->scratch, &separator->streams, place);
  bool is_global = LLVMIsAGlobalVariable(place.object);
  Variable variable = object_variable(unit, place.object);
  PUSH(unit->scratch, &unit->local_streams,
       (Memory){.name = variable.name ? variable.name : "stream",
                .kind = is_global ? MEMORY_STATIC : MEMORY_LOCAL,
                .width = 8 * size,
                .length = 2,
                .is_volatile = true,
                .channel = CHANNEL_STREAM,
                .location = variable.name ? variable.location : nearest_location(unit, call)});
  return place.stand_in;
}

static PlaceVector places_of(Separator *separator, LLVMValueRef call) {
  LlvmUnit *unit = separator->unit;
  Targets targets = targets_of(&separator->analysis, LLVMGetOperand(call, 0));
  IndexVector objects = real_objects(targets);
  PlaceVector places = {0};
  FOR_EACH (object, objects) {
    Place place = {separator->analysis.objects.items[*object].value, targets.offsets.residue, NULL};
    if (LLVMIsAArgument(place.object)) {
      PUSH(unit->scratch, &places, place);
      continue;
    }
    int64_t size = (int64_t)object_size(unit, place.object), stride = targets.offsets.stride;
    if (place.offset < 0 || size < STREAM_SIZE ||
        (stride && (stride < STREAM_SIZE || size / stride > MOST_STREAMS_IN_A_VARIABLE)))
      fail_at(nearest_location(unit, call),
              "cannot tell which stream this is\n"
              "define it in this program, alone or in an array of at most %d",
              MOST_STREAMS_IN_A_VARIABLE);
    for (; place.offset + STREAM_SIZE <= size; place.offset += stride ? stride : size) {
      place.stand_in = stand_in_for(separator, place, call);
      PUSH(unit->scratch, &places, place);
    }
  }
  return places;
}

// The value if the pointer is to that place, and otherwise what was chosen before, if anything.
static LLVMValueRef choose(const LlvmUnit *unit, LLVMValueRef pointer, Place place,
                           LLVMValueRef value, LLVMValueRef before) {
  if (!before)
    return value;
  LLVMValueRef is_there = LLVMBuildICmp(unit->builder, LLVMIntEQ, pointer,
                                        bytes_on(unit, place.object, place.offset), "");
  return LLVMBuildSelect(unit->builder, is_there, value, before, "");
}

static LLVMTypeRef word_type(const LlvmUnit *unit, LLVMValueRef stand_in) {
  return integer_type(unit, local_stream_of(unit, stand_in)->width);
}

static LLVMValueRef status_of(const LlvmUnit *unit, LLVMValueRef stand_in) {
  return bytes_on(unit, stand_in, local_stream_of(unit, stand_in)->width / 8);
}

static LLVMValueRef make_volatile(LLVMValueRef access) {
  LLVMSetVolatile(access, true);
  LLVMSetAlignment(access, 1);
  return access;
}

// A variable has no limit, and so always has room.
static LLVMValueRef probe_place(const LlvmUnit *unit, StreamCall probe, Place place) {
  if (!place.stand_in)
    return build_call(unit, called_function(probe.call),
                      (LLVMValueRef[]){place.object, LLVMGetOperand(probe.call, 1)});
  if (probe.is_writer)
    return LLVMConstInt(LLVMTypeOf(probe.call), true, false);
  LLVMValueRef status = make_volatile(LLVMBuildLoad2(unit->builder, word_type(unit, place.stand_in),
                                                     status_of(unit, place.stand_in), ""));
  return LLVMBuildTrunc(unit->builder, status, LLVMTypeOf(probe.call), "");
}

static void redirect(const LlvmUnit *unit, StreamCall use, PlaceVector places) {
  bool is_local = false;
  FOR_EACH (place, places)
    is_local |= place->stand_in != NULL;
  if (!is_local)
    return;
  position_before(unit, use.call);
  LLVMValueRef chosen = NULL;
  FOR_EACH (place, places) {
    LLVMValueRef own = use.is_probe      ? probe_place(unit, use, *place)
                       : place->stand_in ? place->stand_in
                                         : place->object;
    chosen = choose(unit, LLVMGetOperand(use.call, 0), *place, own, chosen);
  }
  if (!use.is_probe) {
    LLVMSetOperand(use.call, 0, chosen);
    return;
  }
  replace_instruction(use.call, chosen);
}

static void empty_stream(const LlvmUnit *unit, LLVMValueRef status, LLVMValueRef stand_in) {
  make_volatile(LLVMBuildStore(unit->builder, LLVMConstNull(word_type(unit, stand_in)), status));
}

static bool writes_zeros(Access access) {
  LLVMValueRef value = LLVMIsAMemSetInst(access.instruction)
                           ? LLVMGetOperand(access.instruction, TRANSFER_SOURCE)
                           : access.value;
  return access.is_write && value && LLVMIsAConstant(value) && LLVMIsNull(value);
}

static bool may_touch(Offsets offsets, uint64_t size, int64_t stream) {
  int64_t start = offsets.residue;
  if (offsets.stride) // the last that lies before the stream's end
    start += (stream + STREAM_SIZE - 1 - start) / offsets.stride * offsets.stride;
  return start < stream + STREAM_SIZE && start + (int64_t)size > stream;
}

// Zeros empty a stream, as in `= {0}` and weft_free. Nothing else may touch one.
static void follow_access(Separator *separator, Access access) {
  LlvmUnit *unit = separator->unit;
  Targets targets = targets_of(&separator->analysis, access.pointer);
  bool is_fixed = targets.objects.count == 1 && !targets.offsets.stride;
  LLVMValueRef chosen = NULL, first = NULL;
  FOR_EACH (stream, separator->streams) {
    ObjectId object = object_of(&separator->analysis, stream->object);
    if (!targets_include(targets, object) ||
        !may_touch(targets.offsets, access.size, stream->offset))
      continue;
    first = first ? first : stream->stand_in;
    if (!writes_zeros(access) ||
        (!is_fixed && (access.size != STREAM_SIZE ||
                       word_type(unit, first) != word_type(unit, stream->stand_in))))
      fail_at(nearest_location(unit, access.instruction),
              "this reaches into the stream '%s'\n"
              "use it only through the macros of <weft/stream.h>",
              local_stream_of(unit, stream->stand_in)->name);
    position_before(unit, access.instruction);
    if (!is_fixed)
      chosen = choose(unit, access.pointer, *stream, status_of(unit, stream->stand_in), chosen);
    else if (targets.offsets.residue <= stream->offset)
      empty_stream(unit, status_of(unit, stream->stand_in), stream->stand_in);
  }
  if (chosen)
    empty_stream(unit, chosen, first);
}

void separate_local_streams(LlvmUnit *unit, StreamCalls calls) {
  if (!calls.count)
    return;
  Separator separator = {unit, find_points_to(unit), {0}};
  PlaceVector *places = NEW_ARRAY(unit->scratch, PlaceVector, calls.count);
  for (uint32_t index = 0; index < calls.count; index++)
    places[index] = places_of(&separator, calls.items[index].call);
  if (!separator.streams.count)
    return;
  FOR_EACH (access, separator.analysis.accesses)
    follow_access(&separator, *access);
  for (uint32_t index = 0; index < calls.count; index++)
    redirect(unit, calls.items[index], places[index]);
}
