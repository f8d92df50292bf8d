// Turns scalars, and small arrays that constants index, into values. Each word is a variable, and a
// block gets a parameter for it only if different stores meet there, and a read asks what it holds.
#include "ir/compose.h"
#include "ir/dominators.h"
#include "ir/sweep.h"
#include "opt/edit.h"
#include "opt/passes.h"
#include "support/text.h"

enum { MOST_WORDS = 256, MOST_BITS = 4096, MOST_WORDS_INDEXED_AT_RUN_TIME = 4 };

// The word after a pointer argument's own says whether it was written.
typedef struct {
  MemoryId memory;
  uint32_t word;
} Variable;

typedef struct {
  Variable variable;
  BlockId block;
} Request;

typedef struct {
  Optimizer *optimizer;
  Builder builder;
  NodeVector *incoming;
  Dominators dominators;
  Map is_meeting;           // from a memory and a block
  uint32_t *first_variable; // for each memory; zero if it stays one
  Map latest;               // from a variable and a block to its value there
  VECTOR(Request) requests; // parameters, in the order made
} Promotion;

static bool is_pointer_argument(const Graph *graph, const Memory *memory) {
  return memory->kind == MEMORY_ARGUMENT && !wishes_split(memory->wishes) &&
         graph->interface->arguments.items[memory->argument].kind == ARGUMENT_POINTER;
}

static uint64_t key_of(const Promotion *promotion, Variable variable, BlockId block) {
  return pair_key(promotion->first_variable[variable.memory] + variable.word, block);
}

static const char *word_name(const Promotion *promotion, Variable variable) {
  const Memory *memory = graph_memory(promotion->builder.graph, variable.memory);
  if (!memory->name || (memory->length == 1 && !variable.word))
    return memory->name;
  if (variable.word == memory->length)
    return text_format(promotion->optimizer->arena, "%s_written", memory->name);
  return text_format(promotion->optimizer->arena, "%s_%u", memory->name, variable.word);
}

// What a variable holds on entering a block where its stores meet, or the call.
static NodeId define_on_entry(Promotion *promotion, Variable variable, BlockId block) {
  Builder builder = promotion->builder;
  Graph *graph = builder.graph;
  const Memory *memory = graph_memory(graph, variable.memory);
  uint32_t width = variable.word < memory->length ? memory->width : 1;
  builder.location = memory->location;
  if (block == ENTRY_BLOCK && memory->kind != MEMORY_STATIC) {
    bool is_given = memory->kind == MEMORY_ARGUMENT && !variable.word &&
                    graph->interface->arguments.items[memory->argument].is_read;
    return is_given ? build_input(&builder, memory->argument) : build_constant(&builder, width, 0);
  }
  NodeId parameter = block == ENTRY_BLOCK
                         ? build_state(&builder, memory_initial_word(memory, variable.word))
                         : build_parameter(&builder, block, width);
  if (block == ENTRY_BLOCK && !memory->is_scalar)
    graph_node(graph, parameter)->attribute = SURVIVES_RESET;
  graph_name_node(graph, parameter, word_name(promotion, variable));
  PUSH(promotion->optimizer->scratch, &promotion->requests, (Request){variable, block});
  return parameter;
}

static NodeId read_variable(Promotion *promotion, Variable variable, BlockId block) {
  Arena *arena = promotion->optimizer->scratch;
  BlockId source = block;
  NodeId value;
  while (!(value = map_get(&promotion->latest, key_of(promotion, variable, source))) &&
         source != ENTRY_BLOCK &&
         !map_get(&promotion->is_meeting, pair_key(variable.memory, source)))
    source = promotion->dominators.parent[source];
  if (!value)
    value = define_on_entry(promotion, variable, source);
  *map_slot(arena, &promotion->latest, key_of(promotion, variable, source)) = value;
  return *map_slot(arena, &promotion->latest, key_of(promotion, variable, block)) = value;
}

static void write_variable(Promotion *promotion, Variable variable, NodeId predicate,
                           NodeId value) {
  Builder *builder = &promotion->builder;
  value = graph_resolve(builder->graph, value);
  if (!node_is_value(builder->graph, predicate, 1))
    value =
        build_select(builder, predicate, value, read_variable(promotion, variable, builder->block));
  graph_name_node(builder->graph, value, word_name(promotion, variable));
  *map_slot(promotion->optimizer->scratch, &promotion->latest,
            key_of(promotion, variable, builder->block)) = value;
}

// The words that an access may touch, which are none if it is out of bounds.
static void reach(const Graph *graph, const Node *access, uint32_t *first, uint32_t *end) {
  uint64_t index, length = graph_memory(graph, access->attribute)->length;
  bool is_known = length > 1 && node_as_unsigned(graph, access->operands[INDEX], &index);
  *first = is_known && index < length ? (uint32_t)index : 0;
  *end = is_known ? *first + (index < length) : (uint32_t)length;
}

static void promote_load(Promotion *promotion, NodeId id) {
  Builder *builder = &promotion->builder;
  Node load = *graph_node(builder->graph, id);
  NodeId words[MOST_WORDS_INDEXED_AT_RUN_TIME] = {build_constant(builder, load.width, 0)};
  uint32_t first, end;
  reach(builder->graph, &load, &first, &end);
  for (uint32_t word = first; word < end; word++)
    words[word - first] =
        read_variable(promotion, (Variable){load.attribute, word}, builder->block);
  graph_replace(builder->graph, id,
                build_indexed(builder, words, end > first ? end - first : 1, load.operands[INDEX]));
}

// In place, so that it keeps its order among the other effects.
static void turn_into_output(Graph *graph, NodeId store) {
  Node *node = graph_node(graph, store);
  node->opcode = OP_OUTPUT;
  node->attribute = graph_memory(graph, node->attribute)->argument;
  node->operands[OUTPUT_VALUE] = node->operands[STORED_VALUE];
  node->operand_count = OUTPUT_VALUE + 1;
}

static void promote_store(Promotion *promotion, NodeId id) {
  Builder *builder = &promotion->builder;
  Node store = *graph_node(builder->graph, id);
  uint32_t first, end;
  reach(builder->graph, &store, &first, &end);
  for (uint32_t word = first; word < end; word++) {
    NodeId predicate = store.operands[PREDICATE];
    if (end - first > 1)
      predicate = build_and(builder, predicate,
                            build_immediate(builder, OP_EQUAL, store.operands[INDEX], word));
    write_variable(promotion, (Variable){store.attribute, word}, predicate,
                   store.operands[STORED_VALUE]);
  }
  if (node_is_volatile(builder->graph, id)) {
    turn_into_output(builder->graph, id);
    return;
  }
  if (is_pointer_argument(builder->graph, graph_memory(builder->graph, store.attribute)))
    write_variable(promotion, (Variable){store.attribute, 1}, store.operands[PREDICATE],
                   build_bit(builder, true));
  cancel_effect(builder->graph, id);
}

// A pointer argument's last value goes out as the call ends.
static void write_outputs(Promotion *promotion, NodeId exit) {
  Builder *builder = &promotion->builder;
  const Graph *graph = builder->graph;
  builder->block = graph_node(graph, exit)->block;
  builder->location = graph_node(graph, exit)->location;
  for (MemoryId id = 0; id < graph->memories.count; id++) {
    const Memory *memory = graph_memory(graph, id);
    if (!promotion->first_variable[id] || memory->kind != MEMORY_ARGUMENT || memory->is_read_only ||
        !memory_allows_rewriting(memory))
      continue;
    NodeId predicate = node_operand(graph, exit, PREDICATE);
    NodeId written = read_variable(promotion, (Variable){id, 1}, builder->block);
    predicate =
        node_is_value(graph, predicate, 1) ? written : build_and(builder, predicate, written);
    build_output(builder, memory->argument, predicate,
                 read_variable(promotion, (Variable){id, 0}, builder->block));
  }
}

static uint32_t *number_variables(Arena *arena, const Graph *graph) {
  uint32_t *first = NEW_ARRAY(arena, uint32_t, graph->memories.count);
  bool *is_indexed = NEW_ARRAY(arena, bool, graph->memories.count);
  FOR_EACH (block, graph->blocks)
    FOR_EACH (node, block->nodes)
      if (node_is_access(graph, *node)) {
        first[graph_node(graph, *node)->attribute] = 1;
        is_indexed[graph_node(graph, *node)->attribute] |=
            !node_is_constant(graph, node_operand(graph, *node, INDEX));
      }
  uint32_t next = 1;
  for (MemoryId id = 0; id < graph->memories.count; id++) {
    const Memory *memory = graph_memory(graph, id);
    bool is_bound = memory->wishes && memory->wishes->stays_a_memory;
    uint64_t most = graph->is_verbatim || is_bound ? 1
                    : is_indexed[id]               ? MOST_WORDS_INDEXED_AT_RUN_TIME
                                                   : MOST_WORDS;
    bool is_small = memory->length <= most && memory->length * memory->width <= MOST_BITS;
    bool qualifies =
        first[id] && !memory->channel &&
        (memory->kind == MEMORY_ARGUMENT ? is_pointer_argument(graph, memory) : is_small);
    first[id] = qualifies ? next : 0;
    next += qualifies ? (uint32_t)memory->length + 1 : 0;
  }
  return next > 1 ? first : NULL;
}

// The iterated dominance frontier of the store's block.
static void mark_meetings(Promotion *promotion, const BlockVector *frontiers, const Node *store) {
  Arena *arena = promotion->optimizer->scratch;
  BlockVector pending = {0};
  for (BlockId block = store->block;; block = POP(&pending)) {
    FOR_EACH (join, frontiers[block])
      if (!(*map_slot(arena, &promotion->is_meeting, pair_key(store->attribute, *join)))++)
        PUSH(arena, &pending, *join);
    if (!pending.count)
      return;
  }
}

static void find_meetings(Promotion *promotion) {
  const Graph *graph = promotion->builder.graph;
  const BlockVector *frontiers =
      dominance_frontiers(promotion->optimizer->scratch, graph, &promotion->dominators);
  FOR_EACH (block, promotion->dominators.order)
    FOR_EACH (id, graph_block(graph, *block)->nodes)
      if (node_opcode(graph, *id) == OP_STORE &&
          promotion->first_variable[graph_node(graph, *id)->attribute])
        mark_meetings(promotion, frontiers, graph_node(graph, *id));
}

// Reading an argument may ask for further parameters.
static void pass_arguments(Promotion *promotion) {
  Graph *graph = promotion->builder.graph;
  for (uint32_t index = 0; index < promotion->requests.count; index++) {
    Request request = promotion->requests.items[index];
    FOR_EACH (exit, promotion->incoming[request.block])
      graph_add_argument(
          graph, *exit,
          read_variable(promotion, request.variable, graph_node(graph, *exit)->block));
  }
}

bool promote_memories(Optimizer *optimizer) {
  Graph *graph = optimizer->graph;
  Promotion promotion = {.optimizer = optimizer,
                         .builder = {.graph = graph},
                         .first_variable = number_variables(optimizer->scratch, graph)};
  if (!promotion.first_variable)
    return false;
  promotion.incoming = graph_incoming_exits(optimizer->scratch, graph);
  promotion.dominators = dominators_find(optimizer->scratch, graph);
  find_meetings(&promotion);
  FOR_EACH (block, promotion.dominators.order)
    FOR_EACH (id, graph_block(graph, *block)->nodes) {
      const Node *node = graph_node(graph, *id);
      if (!node_is_access(graph, *id) || !promotion.first_variable[node->attribute])
        continue;
      promotion.builder = (Builder){graph, *block, node->location};
      (node->opcode == OP_LOAD ? promote_load : promote_store)(&promotion, *id);
    }
  FOR_EACH (exit, promotion.incoming[ENTRY_BLOCK])
    write_outputs(&promotion, *exit);
  pass_arguments(&promotion);
  return true;
}
