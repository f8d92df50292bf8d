// Every node has a fixed place in one array of limbs, and a block runs as a loop over its nodes.
#include "ir/interpreter.h"

#include "ir/evaluate.h"
#include "support/number.h"

#include <string.h>

enum { MOST_PURE_OPERANDS = 3 };

typedef struct {
  uint64_t *words;
  uint64_t length;
  uint32_t *written_in; // for a local memory, the number of the call that last wrote each word
} Storage;

struct Interpreter {
  const Graph *graph;
  InterpreterOptions options;
  uint64_t **value;  // of each node
  bool *is_narrow;   // whether a node and its operands each fit one limb
  uint64_t *passing; // an exit's arguments, which must all be read before any is written
  NodeVector inputs;
  Storage *storage; // of each memory
  ArgumentValue *arguments;
  uint32_t call_number;
};

void random_word(uint64_t *state, uint32_t width, uint64_t *limbs) {
  for (uint32_t low = 0; low < width; low += 64)
    *limbs++ = random_next(state) & low_mask(width - low);
}

static void copy_word(uint64_t *to, const uint64_t *from, uint32_t width) {
  if (width <= 64)
    *to = *from;
  else
    memcpy(to, from, words_for_width(width) * sizeof *to);
}

static void place_values(Arena *arena, Interpreter *interpreter) {
  const Graph *graph = interpreter->graph;
  size_t total = 0;
  FOR_EACH (node, graph->nodes)
    total += words_for_width(node->width);
  uint64_t *limbs = NEW_ARRAY(arena, uint64_t, total);
  interpreter->passing = NEW_ARRAY(arena, uint64_t, total);
  for (NodeId id = 1; id < graph->nodes.count; id++) {
    const Node *node = graph_node(graph, id);
    interpreter->value[id] = limbs;
    if (node->opcode == OP_CONSTANT)
      copy_word(limbs, node->words, node->width);
    else if (node->opcode == OP_INPUT)
      PUSH(arena, &interpreter->inputs, id);
    limbs += words_for_width(node->width);
    interpreter->is_narrow[id] = node->width <= 64;
    for (uint32_t i = 0; i < node->operand_count; i++)
      interpreter->is_narrow[id] &= node_width(graph, node->operands[i]) <= 64;
  }
}

static Storage make_storage(Arena *arena, const Memory *memory) {
  if (memory->kind == MEMORY_ARGUMENT)
    return (Storage){0};
  size_t word_size = words_for_width(memory->width) * sizeof(uint64_t);
  Storage storage = {.words = arena_allocate(arena, memory->length, word_size),
                     .length = memory->length};
  if (memory->kind == MEMORY_LOCAL)
    storage.written_in = NEW_ARRAY(arena, uint32_t, memory->length);
  else if (memory->contents)
    memcpy(storage.words, memory->contents, memory->length * word_size);
  return storage;
}

Interpreter *interpreter_create(Arena *arena, const Graph *graph, InterpreterOptions options) {
  Interpreter *interpreter = NEW(arena, Interpreter);
  *interpreter = (Interpreter){.graph = graph,
                               .options = options,
                               .value = NEW_ARRAY(arena, uint64_t *, graph->nodes.count),
                               .is_narrow = NEW_ARRAY(arena, bool, graph->nodes.count),
                               .storage = NEW_ARRAY(arena, Storage, graph->memories.count)};
  place_values(arena, interpreter);
  for (MemoryId memory = 0; memory < graph->memories.count; memory++)
    interpreter->storage[memory] = make_storage(arena, graph_memory(graph, memory));
  FOR_EACH (state, graph_block(graph, ENTRY_BLOCK)->parameters)
    copy_word(interpreter->value[*state], interpreter->value[node_operand(graph, *state, 0)],
              node_width(graph, *state));
  return interpreter;
}

static Bits value_bits(const Interpreter *interpreter, NodeId id) {
  return bits_from_words(node_width(interpreter->graph, id), interpreter->value[id]);
}

static bool is_on(const Interpreter *interpreter, const Node *node) {
  return *interpreter->value[node->operands[PREDICATE]];
}

static void run_pure(Interpreter *interpreter, const Node *node, NodeId id) {
  if (interpreter->is_narrow[id]) {
    uint64_t operands[MOST_PURE_OPERANDS] = {0};
    uint32_t widths[MOST_PURE_OPERANDS] = {0};
    for (uint32_t i = 0; i < node->operand_count; i++) {
      operands[i] = *interpreter->value[node->operands[i]];
      widths[i] = node_width(interpreter->graph, node->operands[i]);
    }
    *interpreter->value[id] = evaluate_narrow(node, operands, widths);
    return;
  }
  Bits operands[MOST_PURE_OPERANDS];
  for (uint32_t i = 0; i < node->operand_count; i++)
    operands[i] = value_bits(interpreter, node->operands[i]);
  Bits result = evaluate(node, operands);
  copy_word(interpreter->value[id], result.words, node->width);
}

// UINT64_MAX, which no memory reaches, for an index that is larger still.
static uint64_t access_index(const Interpreter *interpreter, const Node *node) {
  const uint64_t *limbs = interpreter->value[node->operands[INDEX]];
  for (uint32_t i = 1; i < words_for_width(node_width(interpreter->graph, node->operands[INDEX]));
       i++)
    if (limbs[i])
      return UINT64_MAX;
  return limbs[0];
}

// This and the next return whether the access was defined.
static bool run_load(Interpreter *interpreter, const Node *node, NodeId id) {
  const Storage *storage = &interpreter->storage[node->attribute];
  uint64_t index = access_index(interpreter, node);
  if (is_on(interpreter, node) && index < storage->length &&
      (!storage->written_in || storage->written_in[index] == interpreter->call_number)) {
    copy_word(interpreter->value[id], storage->words + (index * words_for_width(node->width)),
              node->width);
    return true;
  }
  random_word(&interpreter->options.noise_seed, node->width, interpreter->value[id]);
  return !interpreter->options.is_strict || !is_on(interpreter, node);
}

static bool run_store(Interpreter *interpreter, const Node *node) {
  if (!is_on(interpreter, node))
    return true;
  const Memory *memory = graph_memory(interpreter->graph, node->attribute);
  Storage *storage = &interpreter->storage[node->attribute];
  uint64_t index = access_index(interpreter, node);
  if (index >= storage->length)
    return false;
  copy_word(storage->words + (index * words_for_width(memory->width)),
            interpreter->value[node->operands[STORED_VALUE]], memory->width);
  if (memory->kind == MEMORY_LOCAL)
    storage->written_in[index] = interpreter->call_number;
  else if (memory->kind == MEMORY_ARGUMENT)
    interpreter->arguments[memory->argument].is_written = true;
  return true;
}

static void run_output(Interpreter *interpreter, const Node *node) {
  if (!is_on(interpreter, node))
    return;
  ArgumentValue *argument = &interpreter->arguments[node->attribute];
  NodeId value = node->operands[OUTPUT_VALUE];
  copy_word(argument->words, interpreter->value[value], node_width(interpreter->graph, value));
  argument->is_written = true;
}

// Returns the first access that is undefined, if any.
static NodeId run_nodes(Interpreter *interpreter, const Block *block) {
  FOR_EACH (id, block->nodes) {
    const Node *node = graph_node(interpreter->graph, *id);
    bool is_defined = true;
    if (node->opcode == OP_LOAD)
      is_defined = run_load(interpreter, node, *id);
    else if (node->opcode == OP_STORE)
      is_defined = run_store(interpreter, node);
    else if (node->opcode == OP_OUTPUT)
      run_output(interpreter, node);
    else
      run_pure(interpreter, node, *id);
    if (!is_defined)
      return *id;
  }
  return NO_NODE;
}

static const Node *choose_exit(const Interpreter *interpreter, BlockId block) {
  const Node *chosen = NULL;
  uint32_t count = 0;
  FOR_EACH (id, graph_block(interpreter->graph, block)->exits) {
    const Node *exit = graph_node(interpreter->graph, *id);
    if (is_on(interpreter, exit)) {
      chosen = exit;
      count++;
    }
  }
  if (count != 1)
    fail_internal("%u exits of block ^%u are taken at once", count, block);
  return chosen;
}

static void pass_arguments(Interpreter *interpreter, const Node *exit, BlockId target) {
  const Graph *graph = interpreter->graph;
  NodeVector parameters = graph_block(graph, target)->parameters;
  uint64_t *next = interpreter->passing;
  for (uint32_t i = 0; i < parameters.count; i++) {
    uint32_t width = node_width(graph, parameters.items[i]);
    copy_word(next, interpreter->value[exit->operands[FIRST_ARGUMENT + i]], width);
    next += words_for_width(width);
  }
  next = interpreter->passing;
  FOR_EACH (parameter, parameters) {
    copy_word(interpreter->value[*parameter], next, node_width(graph, *parameter));
    next += words_for_width(node_width(graph, *parameter));
  }
}

static void begin_call(Interpreter *interpreter, ArgumentValue *arguments) {
  const Graph *graph = interpreter->graph;
  interpreter->arguments = arguments;
  interpreter->call_number++;
  for (uint32_t i = 0; i < graph->interface->arguments.count; i++)
    arguments[i].is_written = false;
  FOR_EACH (input, interpreter->inputs)
    copy_word(interpreter->value[*input], arguments[graph_node(graph, *input)->attribute].words,
              node_width(graph, *input));
  for (MemoryId id = 0; id < graph->memories.count; id++) {
    const Memory *memory = graph_memory(graph, id);
    if (memory->kind == MEMORY_ARGUMENT)
      interpreter->storage[id] = (Storage){.words = arguments[memory->argument].words,
                                           .length = arguments[memory->argument].length};
  }
}

CallOutcome interpreter_call(Interpreter *interpreter, ArgumentValue *arguments,
                             uint64_t step_limit) {
  const Graph *graph = interpreter->graph;
  begin_call(interpreter, arguments);
  CallOutcome outcome = {.end = CALL_TOO_LONG};
  for (BlockId id = ENTRY_BLOCK; outcome.steps < step_limit;) {
    const Block *block = graph_block(graph, id);
    outcome.steps += block->parameters.count + block->nodes.count + 1;
    outcome.culprit = run_nodes(interpreter, block);
    if (outcome.culprit) {
      outcome.end = CALL_UNDEFINED;
      break;
    }
    const Node *exit = choose_exit(interpreter, id);
    if (exit->opcode == OP_RETURN) {
      if (graph->interface->result.width)
        outcome.result = value_bits(interpreter, exit->operands[exit->operand_count - 1]);
      pass_arguments(interpreter, exit, ENTRY_BLOCK);
      outcome.end = CALL_RETURNED;
      break;
    }
    id = exit->attribute;
    pass_arguments(interpreter, exit, id);
  }
  return outcome;
}
