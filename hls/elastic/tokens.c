// The interpreter of the IR runs each node, and keeps the memories.
#include "elastic/tokens.h"

#include "support/number.h"
#include "support/text.h"

enum { MOST_FIRINGS = 1000000, FIRINGS_A_STEP = 1000, FIRINGS_OF_ANY_CALL = 100000 };

typedef struct {
  const Circuit *circuit;
  Arena *arena;
  Interpreter *interpreter;
  uint64_t **data; // of each pipe
  bool *is_full, *is_full_at_rest;
  IndexVector stirred; // the components that may be able to fire
  bool *is_stirred;
  uint64_t seed, firings;
  bool has_returned;
  Bits result;
  const char *fault;
} Run;

static void stir(Run *run, ComponentId id) {
  if (!run->is_stirred[id])
    PUSH(run->arena, &run->stirred, id);
  run->is_stirred[id] = true;
}

static const uint64_t *take(Run *run, PipeId pipe) {
  run->is_full[pipe] = false;
  stir(run, circuit_pipe(run->circuit, pipe)->source.component);
  return run->data[pipe];
}

static void give(Run *run, PipeId id, const uint64_t *word) {
  const Pipe *pipe = circuit_pipe(run->circuit, id);
  if (pipe->width && word != run->data[id])
    copy_word(run->data[id], word, pipe->width);
  run->is_full[id] = true;
  stir(run, pipe->target.component);
}

static bool are_all(const Run *run, IndexVector pipes, bool is_full) {
  FOR_EACH (pipe, pipes)
    if (*pipe != NO_PIPE && run->is_full[*pipe] != is_full)
      return false;
  return true;
}

static void fire_steer(Run *run, const Component *steer) {
  PipeId condition = steer->inputs.items[STEER_CONDITION];
  PipeId output = steer->outputs.items[*run->data[condition] ? STEER_TRUE : STEER_FALSE];
  if (!are_all(run, steer->inputs, true) || run->is_full[output])
    return;
  take(run, condition);
  give(run, output, take(run, steer->inputs.items[STEER_VALUE]));
}

static void fire_merge(Run *run, const Component *merge) {
  PipeId index = merge->inputs.items[MERGE_INDEX], output = merge->outputs.items[0];
  bool repeats = merge->inputs.count == MERGE_FIRST_CHOICE + 1;
  bool gives_again = repeats && *run->data[index] != merge->fresh_index;
  PipeId choice = merge->inputs.items[MERGE_FIRST_CHOICE + (repeats ? 0 : *run->data[index])];
  if (!run->is_full[index] || run->is_full[output] || !(gives_again || run->is_full[choice]))
    return;
  take(run, index);
  give(run, output, gives_again ? run->data[output] : take(run, choice));
}

static void fire_control_merge(Run *run, const Component *merge) {
  uint64_t index = 0, count = 0;
  FOR_EACH (input, merge->inputs)
    if (run->is_full[*input]) {
      index = (uint64_t)(input - merge->inputs.items);
      count++;
    }
  if (count > 1)
    run->fault = "two tokens meet at a control merge";
  if (!count || !are_all(run, merge->outputs, false))
    return;
  take(run, merge->inputs.items[index]);
  FOR_EACH (output, merge->outputs)
    give(run, *output, &index);
}

// Returns its value.
static const uint64_t *run_node(Run *run, const Component *component) {
  const Graph *graph = run->circuit->graph;
  const Node *node = graph_node(graph, component->node);
  uint64_t **values = interpreter_values(run->interpreter)->of;
  for (uint32_t index = 0; index < node->operand_count; index++) {
    PipeId pipe = component->inputs.items[index];
    if (pipe != NO_PIPE)
      copy_word(values[node->operands[index]], run->data[pipe],
                node_width(graph, node->operands[index]));
  }
  if (component->kind != COMPONENT_CONSTANT &&
      !interpreter_run_node(run->interpreter, component->node))
    run->fault = text_format(run->arena, "node %%%u is undefined", component->node);
  if (run->has_returned && !node->width)
    run->fault = text_format(run->arena, "node %%%u runs after the return", component->node);
  return values[component->node];
}

// Any other component takes all its inputs and gives all its outputs.
static void fire_whole(Run *run, const Component *component) {
  if (!are_all(run, component->inputs, true) || !are_all(run, component->outputs, false))
    return;
  const uint64_t *word = component->node && component->kind != COMPONENT_BUFFER
                             ? run_node(run, component)
                             : run->data[component->inputs.items[0]];
  if (component->kind == COMPONENT_EXIT) {
    run->has_returned = true;
    uint32_t width = run->circuit->graph->interface->result.width;
    run->result = width ? bits_from_words(width, word) : (Bits){0};
  }
  FOR_EACH (input, component->inputs)
    if (*input != NO_PIPE)
      take(run, *input);
  FOR_EACH (output, component->outputs)
    give(run, *output, word);
}

// Until nothing can fire.
static void settle(Run *run, uint64_t limit) {
  for (uint64_t end = run->firings + limit; run->stirred.count && !run->fault; run->firings++) {
    ComponentId *drawn = &run->stirred.items[random_next(&run->seed) % run->stirred.count];
    const Component *component = circuit_component(run->circuit, *drawn);
    run->is_stirred[*drawn] = false;
    *drawn = POP(&run->stirred);
    if (component->kind == COMPONENT_STEER)
      fire_steer(run, component);
    else if (component->kind == COMPONENT_MERGE)
      fire_merge(run, component);
    else if (component->kind == COMPONENT_CONTROL_MERGE)
      fire_control_merge(run, component);
    else if (component->kind != COMPONENT_ENTRY)
      fire_whole(run, component);
    if (run->firings == end)
      run->fault = "it does not end";
  }
}

static void reset(void *context, Arena *arena, uint64_t seed) {
  Run *run = context;
  const Circuit *circuit = run->circuit;
  *run = (Run){circuit,
               arena,
               interpreter_create(arena, circuit->graph, (InterpreterOptions){.noise_seed = seed}),
               NEW_ARRAY(arena, uint64_t *, circuit->pipes.count),
               NEW_ARRAY(arena, bool, circuit->pipes.count),
               .is_stirred = NEW_ARRAY(arena, bool, circuit->components.count),
               .seed = seed,
               .firings = run->firings};
  for (PipeId pipe = 0; pipe < circuit->pipes.count; pipe++)
    run->data[pipe] =
        NEW_ARRAY(arena, uint64_t, MAX(words_for_width(circuit_pipe(circuit, pipe)->width), 1));
  FOR_EACH (component, circuit->components)
    if (component->buffering.initial)
      give(run, component->outputs.items[0],
           graph_node(circuit->graph, component->buffering.initial)->words);
  settle(run, UINT32_MAX);
  run->is_full_at_rest = arena_copy(arena, run->is_full, circuit->pipes.count, sizeof(bool));
}

static const char *call(void *context, ArgumentValue *arguments, uint64_t steps, Bits *result) {
  Run *run = context;
  interpreter_begin_call(run->interpreter, arguments);
  run->has_returned = false;
  FOR_EACH (component, run->circuit->components)
    if (component->kind == COMPONENT_ENTRY)
      give(run, component->outputs.items[0], &(uint64_t){0});
  settle(run, (FIRINGS_A_STEP * steps) + FIRINGS_OF_ANY_CALL);
  *result = run->result;
  if (run->fault || !run->has_returned)
    return run->fault ? run->fault : "it deadlocks";
  for (PipeId pipe = 0; pipe < run->circuit->pipes.count; pipe++)
    if (run->is_full[pipe] != run->is_full_at_rest[pipe])
      return text_format(run->arena, "a token is %s pipe p%u",
                         run->is_full[pipe] ? "left in" : "missing from", pipe);
  return NULL;
}

static bool is_spent(const void *context) { return ((const Run *)context)->firings > MOST_FIRINGS; }

Difference circuit_find_difference(Arena *arena, const Behaviour *behaviour,
                                   const Circuit *circuit) {
  Run run = {.circuit = circuit};
  return behaviour_replay(arena, behaviour,
                          &(Performer){circuit->graph->interface, &run, reset, call, is_spent});
}
