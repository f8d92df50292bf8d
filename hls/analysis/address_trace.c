#include "analysis/address_trace.h"

#include "analysis/dependence.h"
#include "analysis/loop_accesses.h"
#include "ir/node_values.h"
#include "support/number.h"

enum { EFFORT = 400000, MOST_ACCESSES = 32, LONGEST_MEMORY = 1 << 14 };

// The accesses of one memory in the loop.
typedef struct {
  NodeVector accesses;
  uint64_t length;
  uint32_t *last_times; // by access and word
  Encounter *encounters;
} Watch;

typedef struct {
  Arena *arena;
  const LoopForest *forest;
  const Loop *loop, *outermost;
  VECTOR(Watch) watches;
  bool *is_needed;
  NodeVector *needed; // of each block, in order
  NodeValues values;
  uint32_t time, entry_time; // in iterations of the loop, over all its runs
} Tracer;

static void push_sources(const Tracer *tracer, NodeId id, NodeVector *pending) {
  const Graph *graph = tracer->forest->graph;
  const Node *node = graph_node(graph, id);
  for (uint32_t index = node->opcode == OP_LOAD ? INDEX : 0; index < node->operand_count; index++)
    PUSH(tracer->arena, pending, node->operands[index]);
  if (node->opcode == OP_PARAMETER)
    FOR_EACH (edge, tracer->forest->incoming[node->block])
      PUSH(tracer->arena, pending,
           node_operand(graph, *edge, FIRST_ARGUMENT + parameter_position(graph, id)));
}

// Marks what the indices and the branches are made from. False if data is among that.
static bool find_needed(Tracer *tracer) {
  const Graph *graph = tracer->forest->graph;
  NodeVector pending = {0};
  FOR_EACH (block, tracer->outermost->blocks)
    FOR_EACH (exit, graph_block(graph, *block)->exits)
      PUSH(tracer->arena, &pending, node_operand(graph, *exit, PREDICATE));
  FOR_EACH (watch, tracer->watches)
    FOR_EACH (access, watch->accesses)
      PUSH(tracer->arena, &pending, node_operand(graph, *access, INDEX));
  while (pending.count) {
    NodeId id = POP(&pending);
    if (tracer->is_needed[id] || node_is_constant(graph, id))
      continue;
    const Node *node = graph_node(graph, id);
    const Memory *table = node->opcode == OP_LOAD ? graph_memory(graph, node->attribute) : NULL;
    if (!loop_defines(tracer->forest, tracer->outermost, id) || node->width > 64 ||
        (table && (table->kind != MEMORY_STATIC || !table->is_read_only)))
      return false;
    tracer->is_needed[id] = true;
    push_sources(tracer, id, &pending);
  }
  FOR_EACH (block, tracer->outermost->blocks)
    FOR_EACH (node, graph_block(graph, *block)->nodes)
      if (tracer->is_needed[*node])
        PUSH(tracer->arena, &tracer->needed[*block], *node);
  return true;
}

static uint64_t operand_value(const Tracer *tracer, NodeId node, uint32_t index) {
  return *tracer->values.of[node_operand(tracer->forest->graph, node, index)];
}

static void watch_iteration(const Tracer *tracer, const Watch *watch) {
  uint32_t count = watch->accesses.count;
  uint64_t words[MOST_ACCESSES];
  for (uint32_t place = 0; place < count; place++)
    words[place] = operand_value(tracer, watch->accesses.items[place], INDEX);
  for (uint32_t later = 0; later < count; later++)
    for (uint32_t earlier = 0; earlier < count && words[later] < watch->length; earlier++) {
      Encounter *encounter = &watch->encounters[earlier * count + later];
      uint32_t last_time = watch->last_times[earlier * watch->length + words[later]];
      encounter->is_in_one_iteration |= words[earlier] == words[later];
      if (last_time > tracer->entry_time &&
          (!encounter->distance || tracer->time - last_time < encounter->distance))
        encounter->distance = tracer->time - last_time;
    }
  for (uint32_t place = 0; place < count; place++)
    if (words[place] < watch->length)
      watch->last_times[place * watch->length + words[place]] = tracer->time;
}

// False if a table is read where it has no word.
static bool run_block(const Tracer *tracer, BlockId block) {
  const Graph *graph = tracer->forest->graph;
  FOR_EACH (id, tracer->needed[block]) {
    if (node_opcode(graph, *id) != OP_LOAD) {
      node_values_evaluate(&tracer->values, *id);
      continue;
    }
    const Memory *table = graph_memory(graph, graph_node(graph, *id)->attribute);
    uint64_t index = operand_value(tracer, *id, INDEX);
    if (index >= table->length)
      return false;
    *tracer->values.of[*id] = table->contents ? table->contents[index] : 0;
  }
  return true;
}

static void follow(const Tracer *tracer, NodeId edge, uint64_t *passing) {
  const Graph *graph = tracer->forest->graph;
  NodeVector parameters = graph_block(graph, graph_node(graph, edge)->attribute)->parameters;
  for (uint32_t position = 0; position < parameters.count; position++)
    passing[position] = operand_value(tracer, edge, FIRST_ARGUMENT + position);
  for (uint32_t position = 0; position < parameters.count; position++)
    *tracer->values.of[parameters.items[position]] = passing[position];
}

// Returns whether the outermost loop came to its end.
static bool run(Tracer *tracer) {
  const Graph *graph = tracer->forest->graph;
  uint64_t *passing = NEW_ARRAY(tracer->arena, uint64_t, graph->nodes.count);
  NodeId edge = tracer->outermost->entries.items[0];
  for (int64_t effort = EFFORT; effort > 0;) {
    BlockId block = graph_node(graph, edge)->attribute;
    if (!loop_contains(tracer->forest, tracer->outermost, block))
      return true;
    follow(tracer, edge, passing);
    if (!run_block(tracer, block))
      return false;
    effort -= 1 + tracer->needed[block].count + graph_node(graph, edge)->operand_count;
    if (block == tracer->loop->header) {
      tracer->entry_time =
          edge == tracer->loop->entries.items[0] ? tracer->time : tracer->entry_time;
      tracer->time++;
      FOR_EACH (watch, tracer->watches) {
        watch_iteration(tracer, watch);
        effort -= watch->accesses.count * watch->accesses.count / 4;
      }
    }
    FOR_EACH (exit, graph_block(graph, block)->exits)
      edge = operand_value(tracer, *exit, PREDICATE) ? *exit : edge;
  }
  return false;
}

static bool is_worth_watching(const Graph *graph, MemoryId id, NodeVector accesses) {
  const Memory *memory = graph_memory(graph, id);
  bool is_crooked = false;
  FOR_EACH (access, accesses)
    is_crooked |= !subscript_is_affine(graph, *access);
  return is_crooked && accesses.count > 1 && accesses.count <= MOST_ACCESSES && memory->length &&
         memory->length <= LONGEST_MEMORY && accesses_include_store(graph, accesses);
}

static void trace_loop(Arena *arena, Tracer *tracer, Graph *graph) {
  Arena *scratch = tracer->arena;
  const NodeVector *accesses = loop_accesses(scratch, tracer->forest, tracer->loop);
  for (MemoryId id = 0; id < graph->memories.count; id++)
    if (is_worth_watching(graph, id, accesses[id]))
      PUSH(scratch, &tracer->watches,
           (Watch){.accesses = accesses[id], .length = graph_memory(graph, id)->length});
  if (!tracer->watches.count)
    return;
  tracer->is_needed = NEW_ARRAY(scratch, bool, graph->nodes.count);
  tracer->needed = NEW_ARRAY(scratch, NodeVector, graph->blocks.count);
  if (!find_needed(tracer))
    return;
  FOR_EACH (watch, tracer->watches) {
    uint64_t count = watch->accesses.count;
    watch->last_times = NEW_ARRAY(scratch, uint32_t, count * watch->length);
    watch->encounters = NEW_ARRAY(arena, Encounter, count * count);
  }
  tracer->values = node_values_create(scratch, graph);
  if (run(tracer))
    FOR_EACH (watch, tracer->watches)
      subscripts_note_encounters(arena, graph, watch->accesses, watch->encounters);
}

void trace_addresses(Arena *arena, Graph *graph) {
  Arena *scratch = arena_create();
  LoopForest forest = loops_find(scratch, graph);
  FOR_EACH (loop, forest.loops) {
    Tracer tracer = {.arena = scratch, .forest = &forest, .loop = *loop, .outermost = *loop};
    while (tracer.outermost->parent)
      tracer.outermost = tracer.outermost->parent;
    if (loop_is_single(*loop) && tracer.outermost->entries.count == 1)
      trace_loop(arena, &tracer, graph);
  }
  arena_destroy(scratch);
}
