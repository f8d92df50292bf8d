// Turns recorded bytes into calls, and those into the words that the interpreters take.
#include "sim/recording.h"

#include "sim/runtime/trace.h"
#include "support/number.h"

#include <string.h>

// The user's C shares a process with the recorder, and so can spoil what that writes.
static void require_intact(bool is_intact) {
  if (!is_intact)
    fail_at(NOWHERE, "the record of the calls is damaged\n"
                     "the testbench must make them from one thread, and close no file but its own");
}

static Values read_values(const uint8_t **next, const uint8_t *end, uint32_t size) {
  TraceExtent extent;
  require_intact((size_t)(end - *next) >= sizeof extent);
  memcpy(&extent, *next, sizeof extent);
  const uint8_t *before = *next + sizeof extent;
  require_intact(extent.count <= (size ? (size_t)(end - before) / 2 / size : 0) &&
                 extent.used_to <= extent.count);
  const uint8_t *after = before + (extent.count * size);
  *next = after + (extent.count * size);
  return (Values){extent.count,     size,           before,          after,
                  extent.used_from, extent.used_to, extent.is_stored};
}

Recording recording_read(Arena *arena, const uint8_t *bytes, size_t size, IndexVector sizes) {
  Recording recording = {0};
  for (const uint8_t *next = bytes; next < bytes + size;) {
    PUSH(arena, &recording.calls, NEW_ARRAY(arena, Values, sizes.count));
    for (uint32_t index = 0; index < sizes.count; index++)
      LAST(recording.calls)[index] = read_values(&next, bytes + size, sizes.items[index]);
  }
  return recording;
}

static ArgumentValue read_words(Arena *arena, const Values *values, const uint8_t *bytes,
                                uint32_t width) {
  size_t limbs = words_for_width(width);
  uint64_t *words = arena_allocate(arena, values->count, limbs * sizeof *words);
  for (uint64_t index = 0; index < values->count; index++) {
    uint64_t *word =
        memcpy(words + (index * limbs), bytes + (index * values->size), (width + 7) / 8);
    word[limbs - 1] &= low_mask(((width - 1) % 64) + 1);
  }
  return (ArgumentValue){.words = words, .length = values->count};
}

Behaviour *recording_behaviour(Arena *arena, const Recording *recording, const Interface *interface,
                               uint32_t count) {
  Behaviour *behaviour = behaviour_begin(arena, recording->is_approximate
                                                    ? (Tolerance){FLOAT_TOLERANCE, DOUBLE_TOLERANCE}
                                                    : (Tolerance){0});
  for (uint32_t call = 0; call < count; call++) {
    const Values *values = recording->calls.items[call];
    ArgumentValue *inputs = NEW_ARRAY(arena, ArgumentValue, interface->arguments.count),
                  *outputs = NEW_ARRAY(arena, ArgumentValue, interface->arguments.count);
    for (uint32_t i = 0; i < interface->arguments.count; i++, values++) {
      const Argument *argument = &interface->arguments.items[i];
      inputs[i] = read_words(arena, values, values->before, argument->type.width);
      outputs[i] = argument->is_written
                       ? read_words(arena, values, values->after, argument->type.width)
                       : inputs[i];
      if (argument_is_queued(argument))
        outputs[i].moved = values->used_to;
      if (argument_is_queued(argument) && argument->is_written)
        memset(inputs[i].words, 0,
               values->count * words_for_width(argument->type.width) * sizeof(uint64_t));
    }
    CallOutcome outcome = {.steps = recording->most_work};
    if (interface->result.width)
      outcome.result =
          bits_from_words(interface->result.width,
                          read_words(arena, values, values->after, interface->result.width).words);
    behaviour_add_call(arena, behaviour, inputs, outputs, outcome);
  }
  return behaviour;
}
