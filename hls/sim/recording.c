// Turns recorded bytes into the words that the interpreters take.
#include "sim/recording.h"

#include <string.h>

static Bits read_element(const uint8_t *bytes, uint32_t width) {
  Bits element = {.width = MAXIMUM_WIDTH};
  memcpy(element.words, bytes, (width + 7) / 8);
  return bits_resize(element, width, false);
}

static ArgumentValue read_words(Arena *arena, const Values *values, const uint8_t *bytes,
                                uint32_t width) {
  size_t limbs = words_for_width(width);
  uint64_t *words = arena_allocate(arena, values->count, limbs * sizeof *words);
  for (uint64_t index = 0; index < values->count; index++)
    memcpy(words + (index * limbs), read_element(bytes + (index * values->size), width).words,
           limbs * sizeof *words);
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
      outcome.result = read_element(values->after, interface->result.width);
    behaviour_add_call(arena, behaviour, inputs, outputs, outcome);
  }
  return behaviour;
}
