// A record holds sequences of calls from reset, each with its inputs and outputs in full.
#include "ir/equivalence.h"

#include "ir/printer.h"
#include "support/number.h"
#include "support/text.h"

#include <inttypes.h>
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
  const ArgumentValue *inputs, *outputs;
  CallOutcome outcome;
} Call;

typedef VECTOR(Call) Sequence;

struct Behaviour {
  VECTOR(Sequence) sequences;
  uint32_t call_count;
  Tolerance tolerance;
  bool tells_writes;     // of pointers, even where they leave the value as it was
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
  if (argument->kind <= ARGUMENT_POINTER)
    return 1;
  return argument->length ? argument->length : UNKNOWN_ARRAY_LENGTH;
}

static ArgumentValue *draw_arguments(Arena *arena, const Interface *interface, uint64_t state,
                                     Range call_range) {
  ArgumentValue *values = NEW_ARRAY(arena, ArgumentValue, interface->arguments.count);
  for (uint32_t i = 0; i < interface->arguments.count; i++) {
    const Argument *argument = &interface->arguments.items[i];
    size_t limbs = words_for_width(argument->type.width);
    Range range = call_range;
    if (range == RANGE_MIXED)
      range = (Range)(random_next(&state) % RANGE_MIXED);
    values[i].length = argument_length(argument);
    values[i].words = NEW_ARRAY(arena, uint64_t, values[i].length *limbs);
    for (uint64_t word = 0; word < values[i].length; word++)
      draw_word(&state, range, argument->type, values[i].words + (word * limbs));
  }
  return values;
}

static ArgumentValue *copy_arguments(Arena *arena, const Interface *interface,
                                     const ArgumentValue *values) {
  ArgumentValue *copies = NEW_ARRAY(arena, ArgumentValue, interface->arguments.count);
  for (uint32_t i = 0; i < interface->arguments.count; i++) {
    size_t word_size = words_for_width(interface->arguments.items[i].type.width) * sizeof(uint64_t);
    copies[i].length = values[i].length;
    copies[i].words = arena_copy(arena, values[i].words, values[i].length, word_size);
  }
  return copies;
}

Behaviour *behaviour_begin(Arena *arena, Tolerance tolerance) {
  Behaviour *behaviour = NEW(arena, Behaviour);
  behaviour->tolerance = tolerance;
  behaviour->last_passed = NEW(arena, uint64_t);
  return behaviour;
}

void behaviour_add_call(Arena *arena, Behaviour *behaviour, const ArgumentValue *inputs,
                        const ArgumentValue *outputs, CallOutcome outcome) {
  if (!behaviour->call_count++)
    PUSH(arena, &behaviour->sequences, (Sequence){0});
  PUSH(arena, &LAST(behaviour->sequences), (Call){inputs, outputs, outcome});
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
  Call call;
  do {
    call.inputs = draw_arguments(recorder->arena, graph->interface,
                                 pair_key(number, sequence.count), (Range)(number % RANGE_COUNT));
    ArgumentValue *values = copy_arguments(recorder->arena, graph->interface, call.inputs);
    call.outcome = interpreter_call(interpreter, values, step_limit);
    call.outputs = values;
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
  Recorder recorder = {
      .arena = arena, .graph = graph, .behaviour = behaviour_begin(arena, (Tolerance){0})};
  recorder.behaviour->tells_writes = true;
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

const char *output_word_name(Arena *arena, const Interface *interface, OutputWord word) {
  if (word.argument == interface->arguments.count)
    return "the result";
  const Argument *argument = &interface->arguments.items[word.argument];
  return argument->kind > ARGUMENT_POINTER

             ? text_format(arena, "%s[%" PRIu64 "]", argument->name, word.index)
             : argument->name;
}

static Difference compare_words(Arena *arena, const Behaviour *behaviour,
                                const Interface *interface, uint32_t argument,
                                const ArgumentValue *actual, const uint64_t *expected) {
  ValueType type = argument < interface->arguments.count ? interface->arguments.items[argument].type
                                                         : interface->result;
  MemberVector members = type_members(arena, type);
  size_t limbs = words_for_width(type.width);
  for (OutputWord word = {argument, 0}; word.index < actual->length; word.index++) {
    const uint64_t *got = actual->words + (word.index * limbs),
                   *wanted = expected + (word.index * limbs);
    if (memcmp(got, wanted, limbs * sizeof *got) == 0)
      continue;
    Bits left = bits_from_words(type.width, got), right = bits_from_words(type.width, wanted);
    const Member *member = first_differing_member(members, left, right, behaviour->tolerance);
    if (member)
      return (Difference){.text =
                              text_format(arena, "%s%s is 0x%s, not 0x%s",
                                          output_word_name(arena, interface, word), member->name,
                                          bits_to_text(arena, member_bits(member, left), 16),
                                          bits_to_text(arena, member_bits(member, right), 16)),
                          .is_in_word = true,
                          .word = word};
  }
  return (Difference){0};
}

static Difference replay_call(Arena *arena, const Behaviour *behaviour, const Performer *performer,
                              const Call *call) {
  const Interface *interface = performer->interface;
  ArgumentValue *values = copy_arguments(arena, interface, call->inputs);
  Bits result = {0};
  Difference difference = {
      .text = performer->call(performer->context, values, call->outcome.steps, &result)};
  if (!difference.text)
    difference = compare_words(arena, behaviour, interface, interface->arguments.count,
                               &(ArgumentValue){.words = result.words, .length = 1},
                               call->outcome.result.words);
  for (uint32_t i = 0; i < interface->arguments.count && !difference.text; i++) {
    const Argument *argument = &interface->arguments.items[i];
    if (behaviour->tells_writes && argument->kind == ARGUMENT_POINTER &&
        values[i].is_written != call->outputs[i].is_written)
      difference.text = text_format(arena, "%s is %s written", argument->name,
                                    values[i].is_written ? "wrongly" : "not");
    else if (argument_is_queued(argument) && values[i].moved != call->outputs[i].moved)
      difference.text = text_format(arena, "%" PRIu64 " words of %s are moved, not %" PRIu64,
                                    values[i].moved, argument->name, call->outputs[i].moved);
    else
      difference =
          compare_words(arena, behaviour, interface, i, &values[i], call->outputs[i].words);
  }
  return difference;
}

static bool is_spent(const Performer *performer) {
  return performer->is_spent && performer->is_spent(performer->context);
}

Difference behaviour_replay(Arena *arena, const Behaviour *behaviour, const Performer *performer) {
  Difference difference = {0};
  // From the last, since the first have the least varied inputs.
  for (uint32_t number = behaviour->sequences.count;
       number-- && !difference.text && !is_spent(performer);) {
    const Sequence *sequence = &behaviour->sequences.items[number];
    Arena *scratch = arena_create();
    performer->reset(performer->context, scratch, number);
    for (uint32_t i = 0; i < sequence->count && !difference.text && !is_spent(performer); i++) {
      difference = replay_call(scratch, behaviour, performer, &sequence->items[i]);
      difference.sequence = number;
      difference.call = i;
    }
    if (difference.text)
      difference.text = text_copy(arena, difference.text, strlen(difference.text));
    arena_destroy(scratch);
  }
  return difference;
}

typedef struct {
  const Graph *graph;
  Arena *arena;
  Interpreter *interpreter;
} GraphRun;

static uint64_t replay_limit(uint64_t steps) { return (REPLAY_GROWTH * steps) + REPLAY_ALLOWANCE; }

static void reset_graph(void *context, Arena *arena, uint64_t noise_seed) {
  GraphRun *run = context;
  run->arena = arena;
  run->interpreter =
      interpreter_create(arena, run->graph, (InterpreterOptions){.noise_seed = noise_seed});
}

static const char *call_graph(void *context, ArgumentValue *arguments, uint64_t steps,
                              Bits *result) {
  GraphRun *run = context;
  CallOutcome outcome = interpreter_call(run->interpreter, arguments, replay_limit(steps));
  *result = outcome.result;
  if (outcome.end == CALL_UNDEFINED && node_opcode(run->graph, outcome.culprit) == OP_FAIL)
    return "the stack or the heap runs out";
  if (outcome.end == CALL_UNDEFINED)
    return text_format(run->arena, "node %%%u accesses a word out of bounds", outcome.culprit);
  return outcome.end == CALL_TOO_LONG ? "it does not end" : NULL;
}

Difference behaviour_find_difference(Arena *arena, const Behaviour *behaviour, const Graph *graph) {
  GraphRun run = {.graph = graph};
  return behaviour_replay(arena, behaviour,
                          &(Performer){graph->interface, &run, reset_graph, call_graph, NULL});
}

static uint64_t fingerprint(const Graph *graph) {
  Arena *arena = arena_create();
  uint64_t hash = 1;
  for (const char *text = graph_text(arena, graph, false); *text; text++)
    hash = hash_combine(hash, (unsigned char)*text);
  arena_destroy(arena);
  return hash;
}

Difference behaviour_check(Arena *arena, const Behaviour *behaviour, const Graph *graph) {
  uint64_t print = fingerprint(graph);
  if (print == *behaviour->last_passed) // most stages leave most graphs as they are
    return (Difference){0};
  Difference difference = behaviour_find_difference(arena, behaviour, graph);
  if (!difference.text)
    *behaviour->last_passed = print;
  return difference;
}

NodeId behaviour_find_writer(const Behaviour *behaviour, const Graph *graph,
                             const Difference *difference) {
  Arena *arena = arena_create();
  Interpreter *interpreter = interpreter_create(
      arena, graph,
      (InterpreterOptions){.noise_seed = difference->sequence,
                           .watched = difference->is_in_word ? &difference->word : NULL});
  const Call *calls = behaviour->sequences.items[difference->sequence].items;
  CallOutcome outcome = {0};
  for (uint32_t i = 0; i <= difference->call && outcome.end == CALL_RETURNED; i++)
    outcome =
        interpreter_call(interpreter, copy_arguments(arena, graph->interface, calls[i].inputs),
                         replay_limit(calls[i].outcome.steps));
  arena_destroy(arena);
  return outcome.end == CALL_UNDEFINED ? outcome.culprit : outcome.writer;
}
