// A block runs as a loop over its nodes.
#include "ir/interpreter.h"

#include "support/number.h"

#include <string.h>

typedef struct {
  uint64_t *words;
  uint64_t length;
  uint32_t *written_in; // for a local memory, the number of the call that last wrote each word
  uint64_t head, tail;  // for a stream variable, which words wait in it
} Storage;

struct Interpreter {
  Arena *arena;
  const Graph *graph;
  InterpreterOptions options;
  NodeValues values;
  uint64_t *passing; // an exit's arguments, which must all be read before any is written
  NodeVector inputs;
  Storage *storage; // of each memory
  ArgumentValue *arguments;
  uint32_t call_number;
  NodeId writer; // of the watched word, in this call
};

void random_word(uint64_t *state, uint32_t width, uint64_t *limbs) {
  for (uint32_t low = 0; low < width; low += 64)
    *limbs++ = random_next(state) & low_mask(width - low);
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
  *interpreter = (Interpreter){.arena = arena,
                               .graph = graph,
                               .options = options,
                               .values = node_values_create(arena, graph),
                               .storage = NEW_ARRAY(arena, Storage, graph->memories.count)};
  interpreter->passing = NEW_ARRAY(arena, uint64_t, interpreter->values.limb_count);
  for (NodeId id = 1; id < graph->nodes.count; id++)
    if (node_opcode(graph, id) == OP_INPUT)
      PUSH(arena, &interpreter->inputs, id);
  for (MemoryId memory = 0; memory < graph->memories.count; memory++)
    interpreter->storage[memory] = make_storage(arena, graph_memory(graph, memory));
  FOR_EACH (state, graph_block(graph, ENTRY_BLOCK)->parameters)
    copy_word(interpreter->values.of[*state],
              interpreter->values.of[node_operand(graph, *state, 0)], node_width(graph, *state));
  return interpreter;
}

static bool is_on(const Interpreter *interpreter, const Node *node) {
  return *interpreter->values.of[node->operands[PREDICATE]];
}

// UINT64_MAX, which no memory reaches, for an index that is larger still.
static uint64_t access_index(const Interpreter *interpreter, const Node *node) {
  const uint64_t *limbs = interpreter->values.of[node->operands[INDEX]];
  for (uint32_t i = 1; i < words_for_width(node_width(interpreter->graph, node->operands[INDEX]));
       i++)
    if (limbs[i])
      return UINT64_MAX;
  return limbs[0];
}

static void note_write(Interpreter *interpreter, NodeId id, uint32_t argument, uint64_t index) {
  const OutputWord *watched = interpreter->options.watched;
  if (watched && watched->argument == argument && watched->index == index)
    interpreter->writer = id;
}

// Of the word that an access touches. For an array out of order, UINT64_MAX.
static uint64_t claim_index(const Interpreter *interpreter, const Node *node) {
  const Memory *memory = graph_memory(interpreter->graph, node->attribute);
  uint64_t index = access_index(interpreter, node);
  if (memory->channel != CHANNEL_STREAM && memory->channel != CHANNEL_SEQUENCE)
    return index;
  uint64_t next = interpreter->arguments[memory->argument].moved++;
  return memory->channel == CHANNEL_STREAM || index == next ? next : UINT64_MAX;
}

// The word that an access touches, or NULL. Until its memory is split, an argument's parts are
// reached by way of the whole.
static uint64_t *find_word(const Interpreter *interpreter, const Node *node, OutputWord *word) {
  const Memory *memory = graph_memory(interpreter->graph, node->attribute);
  Storage storage = interpreter->storage[node->attribute];
  *word = (OutputWord){memory->argument, claim_index(interpreter, node)};
  if (memory->kind == MEMORY_ARGUMENT && wishes_split(memory->wishes)) {
    if (word->index >= memory->length)
      return NULL;
    PartWord found = partition_locate(memory->wishes->partition, word->index);
    *word = (OutputWord){memory->argument + found.part, found.word};
    storage.words = interpreter->arguments[word->argument].words;
    storage.length = interpreter->arguments[word->argument].length;
  }
  return word->index < storage.length
             ? storage.words + (word->index * words_for_width(memory->width))
             : NULL;
}

// A stream that is written always has room.
static void run_probe(const Interpreter *interpreter, const Node *node, NodeId id) {
  uint32_t argument = graph_memory(interpreter->graph, node->attribute)->argument;
  const ArgumentValue *stream = &interpreter->arguments[argument];
  bool is_ready = interpreter->graph->interface->arguments.items[argument].is_written ||
                  stream->moved < stream->length;
  copy_word(interpreter->values.of[id], bits_from_unsigned(node->width, is_ready).words,
            node->width);
}

// This and the next return whether the access was defined.
static bool run_load(Interpreter *interpreter, const Node *node, NodeId id) {
  const Storage *storage = &interpreter->storage[node->attribute];
  OutputWord word;
  const uint64_t *limbs = is_on(interpreter, node) ? find_word(interpreter, node, &word) : NULL;
  if (limbs &&
      (!storage->written_in || storage->written_in[word.index] == interpreter->call_number)) {
    copy_word(interpreter->values.of[id], limbs, node->width);
    return true;
  }
  random_word(&interpreter->options.noise_seed, node->width, interpreter->values.of[id]);
  return !is_on(interpreter, node) ||
         (!interpreter->options.is_strict && !node_channel(interpreter->graph, id));
}

static bool run_store(Interpreter *interpreter, const Node *node, NodeId id) {
  const Memory *memory = graph_memory(interpreter->graph, node->attribute);
  if (!is_on(interpreter, node) || memory->channel == CHANNEL_REQUESTS)
    return true;
  OutputWord word;
  uint64_t *limbs = find_word(interpreter, node, &word);
  if (!limbs)
    return false;
  copy_word(limbs, interpreter->values.of[node->operands[STORED_VALUE]], memory->width);
  if (memory->kind == MEMORY_LOCAL)
    interpreter->storage[node->attribute].written_in[word.index] = interpreter->call_number;
  if (memory->kind == MEMORY_ARGUMENT) {
    interpreter->arguments[word.argument].is_written = true;
    note_write(interpreter, id, word.argument, word.index);
  }
  return true;
}

static void grow_stream(Arena *arena, Storage *stream, uint32_t limbs) {
  uint64_t count = stream->tail - stream->head, *words = stream->words;
  if (2 * count > stream->length) {
    stream->length *= 2;
    words = NEW_ARRAY(arena, uint64_t, stream->length *limbs);
  }
  memmove(words, stream->words + (stream->head * limbs), count * limbs * sizeof *words);
  *stream = (Storage){.words = words, .length = stream->length, .tail = count};
}

// Such a stream has no limit. To read it while it is empty is undefined.
static bool run_on_stream_variable(Interpreter *interpreter, const Node *node, NodeId id) {
  uint32_t width = graph_memory(interpreter->graph, node->attribute)->width;
  uint32_t limbs = words_for_width(width);
  Storage *stream = &interpreter->storage[node->attribute];
  bool has_word = stream->head < stream->tail, is_load = node->opcode == OP_LOAD;
  if (!is_on(interpreter, node))
    return true;
  if (node_is_probe(interpreter->graph, id) && is_load) {
    copy_word(interpreter->values.of[id], bits_from_unsigned(width, has_word).words, width);
  } else if (node_is_probe(interpreter->graph, id)) {
    stream->head = stream->tail;
  } else if (is_load) {
    if (has_word)
      copy_word(interpreter->values.of[id], stream->words + (stream->head++ * limbs), width);
    return has_word;
  } else {
    if (stream->tail == stream->length)
      grow_stream(interpreter->arena, stream, limbs);
    copy_word(stream->words + (stream->tail++ * limbs),
              interpreter->values.of[node->operands[STORED_VALUE]], width);
  }
  return true;
}

static void run_output(Interpreter *interpreter, const Node *node, NodeId id) {
  if (!is_on(interpreter, node))
    return;
  ArgumentValue *argument = &interpreter->arguments[node->attribute];
  NodeId value = node->operands[OUTPUT_VALUE];
  copy_word(argument->words, interpreter->values.of[value], node_width(interpreter->graph, value));
  argument->is_written = true;
  note_write(interpreter, id, node->attribute, 0);
}

bool interpreter_run_node(Interpreter *interpreter, NodeId id) {
  const Node *node = graph_node(interpreter->graph, id);
  if (node_channel(interpreter->graph, id) &&
      graph_memory(interpreter->graph, node->attribute)->kind != MEMORY_ARGUMENT)
    return run_on_stream_variable(interpreter, node, id);
  if (node->opcode == OP_LOAD && node_is_probe(interpreter->graph, id))
    run_probe(interpreter, node, id);
  else if (node->opcode == OP_LOAD)
    return run_load(interpreter, node, id);
  else if (node->opcode == OP_STORE)
    return run_store(interpreter, node, id);
  else if (node->opcode == OP_FAIL)
    return !is_on(interpreter, node);
  else if (node->opcode == OP_OUTPUT)
    run_output(interpreter, node, id);
  else
    node_values_evaluate(&interpreter->values, id);
  return true;
}

const NodeValues *interpreter_values(const Interpreter *interpreter) {
  return &interpreter->values;
}

// Returns the first access that is undefined, if any.
static NodeId run_nodes(Interpreter *interpreter, const Block *block) {
  FOR_EACH (id, block->nodes)
    if (!node_values_try_short_cut(&interpreter->values, *id) &&
        !interpreter_run_node(interpreter, *id))
      return *id;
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
    copy_word(next, interpreter->values.of[exit->operands[FIRST_ARGUMENT + i]], width);
    next += words_for_width(width);
  }
  next = interpreter->passing;
  FOR_EACH (parameter, parameters) {
    copy_word(interpreter->values.of[*parameter], next, node_width(graph, *parameter));
    next += words_for_width(node_width(graph, *parameter));
  }
}

void interpreter_begin_call(Interpreter *interpreter, ArgumentValue *arguments) {
  const Graph *graph = interpreter->graph;
  interpreter->arguments = arguments;
  interpreter->call_number++;
  interpreter->writer = NO_NODE;
  for (uint32_t i = 0; i < graph->interface->arguments.count; i++)
    arguments[i] = (ArgumentValue){.words = arguments[i].words, .length = arguments[i].length};
  FOR_EACH (input, interpreter->inputs)
    copy_word(interpreter->values.of[*input], arguments[graph_node(graph, *input)->attribute].words,
              node_width(graph, *input));
  for (MemoryId id = 0; id < graph->memories.count; id++) {
    const Memory *memory = graph_memory(graph, id);
    if (memory->kind == MEMORY_ARGUMENT)
      interpreter->storage[id] = (Storage){.words = arguments[memory->argument].words,
                                           .length = arguments[memory->argument].length};
    else if (memory->kind == MEMORY_LOCAL)
      interpreter->storage[id].head = interpreter->storage[id].tail = 0;
  }
}

CallOutcome interpreter_call(Interpreter *interpreter, ArgumentValue *arguments,
                             uint64_t step_limit) {
  const Graph *graph = interpreter->graph;
  interpreter_begin_call(interpreter, arguments);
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
    if (interpreter->options.see_exit)
      interpreter->options.see_exit(interpreter->options.context,
                                    (NodeId)(exit - graph->nodes.items));
    if (exit->opcode == OP_RETURN) {
      if (graph->interface->result.width)
        outcome.result =
            node_values_bits(&interpreter->values, exit->operands[exit->operand_count - 1]);
      pass_arguments(interpreter, exit, ENTRY_BLOCK);
      note_write(interpreter, (NodeId)(exit - graph->nodes.items),
                 graph->interface->arguments.count, 0);
      outcome.writer = interpreter->writer;
      outcome.end = CALL_RETURNED;
      break;
    }
    id = exit->attribute;
    pass_arguments(interpreter, exit, id);
  }
  return outcome;
}
