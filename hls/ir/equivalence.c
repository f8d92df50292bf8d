// A record holds sequences of calls from reset. Each call keeps the seed of its inputs, and its
// outputs in full.
#include "ir/equivalence.h"

#include "ir/printer.h"
#include "support/number.h"
#include "support/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
  MOST_SEQUENCES = 30,
  CALLS_IN_SEQUENCE = 4,
  UNKNOWN_ARRAY_LENGTH = 1024,
  // These are in nodes evaluated.
  TOTAL_EFFORT = 4000000,
  CALL_EFFORT = 500000,
  LONG_CALL_EFFORT = 30000000,
  // A transformed graph may do more work, as predicated code does, before it counts as endless.
  REPLAY_GROWTH = 64,
  REPLAY_ALLOWANCE = 200000000,
};

// Small values keep indices in bounds and loops short; large ones try the high bits.
typedef enum {
  RANGE_TINY,
  RANGE_SMALL,
  RANGE_SMALL_SIGNED,
  RANGE_EXTREME,
  RANGE_FULL,
  RANGE_MIXED, // each argument has one of the above
  RANGE_COUNT,
} Range;

typedef struct {
  uint64_t seed;
  Range range;
  CallOutcome outcome;
  ArgumentValue *outputs;
} Call;

typedef VECTOR(Call) Sequence;

struct Behaviour {
  VECTOR(Sequence) sequences;
  uint32_t call_count;
  uint64_t *last_passed; // the fingerprint of a graph that need not be checked again
};

static void draw_word(uint64_t *state, Range range, ValueType type, uint64_t *limbs) {
  if (range == RANGE_FULL) {
    random_word(state, type.width, limbs);
    return;
  }
  uint64_t random = random_next(state);
  int64_t small = (int64_t)(random % (range == RANGE_TINY ? 4 : 32));
  if (range == RANGE_SMALL_SIGNED && type.is_signed)
    small -= 16;
  else if (range == RANGE_EXTREME)
    small = small % 4 - 2;
  Bits word = bits_from_signed(type.width, small);
  if (range == RANGE_EXTREME && random >> 63)
    word = bits_xor(word, bits_shift_left(bits_from_unsigned(type.width, 1), type.width - 1));
  memcpy(limbs, word.words, words_for_width(type.width) * sizeof *limbs);
}

static uint64_t argument_length(const Argument *argument) {
  if (argument->kind != ARGUMENT_ARRAY)
    return 1;
  return argument->length ? argument->length : UNKNOWN_ARRAY_LENGTH;
}

static ArgumentValue *draw_arguments(Arena *arena, const Interface *interface, const Call *call) {
  ArgumentValue *values = NEW_ARRAY(arena, ArgumentValue, interface->arguments.count);
  uint64_t state = call->seed;
  for (uint32_t i = 0; i < interface->arguments.count; i++) {
    const Argument *argument = &interface->arguments.items[i];
    size_t limbs = words_for_width(argument->type.width);
    Range range = call->range;
    if (range == RANGE_MIXED)
      range = (Range)(random_next(&state) % RANGE_MIXED);
    values[i].length = argument_length(argument);
    values[i].words = NEW_ARRAY(arena, uint64_t, values[i].length *limbs);
    for (uint64_t word = 0; word < values[i].length; word++)
      draw_word(&state, range, argument->type, values[i].words + (word * limbs));
  }
  return values;
}

typedef struct {
  Arena *arena;
  const Graph *graph;
  Behaviour *behaviour;
  uint64_t effort; // spent so far
} Recorder;

// A call that is dropped spoils the state, and so ends its sequence. Returns how the last one
// ended.
static CallEnd record_sequence(Recorder *recorder, uint32_t number, uint64_t step_limit) {
  const Graph *graph = recorder->graph;
  Arena *scratch = arena_create();
  Interpreter *interpreter =
      interpreter_create(scratch, graph, (InterpreterOptions){.is_strict = true});
  recorder->effort += graph->nodes.count;
  FOR_EACH (memory, graph->memories)
    recorder->effort += memory->length;
  Sequence sequence = {0};
  Call call = {.range = (Range)(number % RANGE_COUNT)};
  do {
    call.seed = pair_key(number, sequence.count);
    call.outputs = draw_arguments(recorder->arena, graph->interface, &call);
    call.outcome = interpreter_call(interpreter, call.outputs, step_limit);
    recorder->effort += call.outcome.steps;
    if (call.outcome.end == CALL_RETURNED)
      PUSH(recorder->arena, &sequence, call);
    // Where calls are long, the effort goes to other ranges sooner than to longer sequences.
  } while (call.outcome.end == CALL_RETURNED && sequence.count < CALLS_IN_SEQUENCE &&
           call.outcome.steps * sequence.count < CALL_EFFORT / 2);
  if (sequence.count)
    PUSH(recorder->arena, &recorder->behaviour->sequences, sequence);
  recorder->behaviour->call_count += sequence.count;
  arena_destroy(scratch);
  return call.outcome.end;
}

Behaviour *behaviour_record(Arena *arena, const Graph *graph) {
  Recorder recorder = {.arena = arena, .graph = graph, .behaviour = NEW(arena, Behaviour)};
  recorder.behaviour->last_passed = NEW(arena, uint64_t);
  IndexVector too_long = {0};
  uint32_t sequences = graph->interface->arguments.count ? MOST_SEQUENCES : 1;
  for (uint32_t number = 0; number < sequences && recorder.effort < TOTAL_EFFORT; number++)
    if (record_sequence(&recorder, number, CALL_EFFORT) == CALL_TOO_LONG)
      PUSH(arena, &too_long, number);
  // The second try has the more varied inputs.
  for (uint32_t i = MIN(too_long.count, 2); i && !recorder.behaviour->call_count; i--)
    record_sequence(&recorder, too_long.items[i - 1], LONG_CALL_EFFORT);
  return recorder.behaviour;
}

uint32_t behaviour_call_count(const Behaviour *behaviour) { return behaviour->call_count; }

static const char *describe_values(Arena *arena, const char *what, Bits actual, Bits expected) {
  return text_format(arena, "%s is 0x%s, not 0x%s", what, bits_to_text(arena, actual, 16),
                     bits_to_text(arena, expected, 16));
}

static const char *compare_argument(Arena *arena, const Argument *argument,
                                    const ArgumentValue *actual, const ArgumentValue *expected) {
  if (argument->kind == ARGUMENT_POINTER && actual->is_written != expected->is_written)
    return text_format(arena, "%s is %s written", argument->name,
                       actual->is_written ? "wrongly" : "not");
  uint32_t width = argument->type.width;
  size_t limbs = words_for_width(width);
  for (uint64_t index = 0; index < actual->length; index++) {
    const uint64_t *got = actual->words + (index * limbs),
                   *wanted = expected->words + (index * limbs);
    if (memcmp(got, wanted, limbs * sizeof *got) != 0)
      return describe_values(arena, text_format(arena, "%s[%" PRIu64 "]", argument->name, index),
                             bits_from_words(width, got), bits_from_words(width, wanted));
  }
  return NULL;
}

static const char *replay_call(Arena *arena, const Performer *performer, const Call *call) {
  const Interface *interface = performer->interface;
  ArgumentValue *values = draw_arguments(arena, interface, call);
  Bits result = {0};
  const char *fault = performer->call(performer->context, values, call->outcome.steps, &result);
  if (fault)
    return fault;
  if (interface->result.width && !bits_equal(result, call->outcome.result))
    return describe_values(arena, "the result", result, call->outcome.result);
  const char *difference = NULL;
  for (uint32_t i = 0; i < interface->arguments.count && !difference; i++)
    difference =
        compare_argument(arena, &interface->arguments.items[i], &values[i], &call->outputs[i]);
  return difference;
}

static bool is_spent(const Performer *performer) {
  return performer->is_spent && performer->is_spent(performer->context);
}

const char *behaviour_replay(Arena *arena, const Behaviour *behaviour, const Performer *performer) {
  const char *message = NULL;
  // From the last, since the first have the least varied inputs.
  for (uint32_t number = behaviour->sequences.count;
       number-- && !message && !is_spent(performer);) {
    const Sequence *sequence = &behaviour->sequences.items[number];
    Arena *scratch = arena_create();
    performer->reset(performer->context, scratch, number);
    for (uint32_t i = 0; i < sequence->count && !message && !is_spent(performer); i++) {
      const char *difference = replay_call(scratch, performer, &sequence->items[i]);
      if (difference)
        message = text_format(arena, "in call %u of random sequence %u, %s", i + 1, number + 1,
                              difference);
    }
    arena_destroy(scratch);
  }
  return message;
}

typedef struct {
  const Graph *graph;
  Arena *arena;
  Interpreter *interpreter;
} GraphRun;

static void reset_graph(void *context, Arena *arena, uint64_t noise_seed) {
  GraphRun *run = context;
  run->arena = arena;
  run->interpreter =
      interpreter_create(arena, run->graph, (InterpreterOptions){.noise_seed = noise_seed});
}

static const char *call_graph(void *context, ArgumentValue *arguments, uint64_t steps,
                              Bits *result) {
  GraphRun *run = context;
  CallOutcome outcome =
      interpreter_call(run->interpreter, arguments, (REPLAY_GROWTH * steps) + REPLAY_ALLOWANCE);
  *result = outcome.result;
  if (outcome.end == CALL_UNDEFINED)
    return text_format(run->arena, "node %%%u stores out of bounds", outcome.culprit);
  return outcome.end == CALL_TOO_LONG ? "it does not end" : NULL;
}

const char *behaviour_find_difference(Arena *arena, const Behaviour *behaviour,
                                      const Graph *graph) {
  GraphRun run = {.graph = graph};
  return behaviour_replay(arena, behaviour,
                          &(Performer){graph->interface, &run, reset_graph, call_graph, NULL});
}

static uint64_t fingerprint(const Graph *graph) {
  char *text;
  size_t length;
  FILE *stream = open_memstream(&text, &length);
  ASSERT(stream);
  graph_print(stream, graph);
  fclose(stream);
  uint64_t hash = length;
  for (size_t i = 0; i < length; i++)
    hash = hash_combine(hash, (unsigned char)text[i]);
  free(text);
  return hash;
}

void behaviour_check(const Behaviour *behaviour, const Graph *graph, const char *stage) {
  uint64_t print = fingerprint(graph);
  if (print == *behaviour->last_passed) // most stages leave most graphs as they are
    return;
  *behaviour->last_passed = print;
  Arena *arena = arena_create();
  const char *difference = behaviour_find_difference(arena, behaviour, graph);
  if (difference)
    fail_internal("%s changed the behaviour: %s", stage, difference);
  arena_destroy(arena);
}
