// Every pair of accesses that may touch one word, a store among them, gets an edge. To bound the
// pairs, a memory's accesses are cut into runs, and a later run simply waits for the one before.
#include "analysis/dependence.h"
#include "analysis/predicates.h"
#include "schedule/block_problem.h"

enum { LONGEST_RUN = 192 };

typedef struct {
  Arena *arena;
  const ProblemMaker *maker;
  BlockProblem *block;
} Ordering;

static NodeId node_of(const Ordering *ordering, uint32_t operation) {
  return ordering->block->nodes.items[operation];
}

static bool is_load(const Ordering *ordering, uint32_t operation) {
  return node_opcode(ordering->maker->graph, node_of(ordering, operation)) == OP_LOAD;
}

// A read that is plain logic sees the old word, so a write may share its step.
static void add_order(const Ordering *ordering, uint32_t from, uint32_t to, uint32_t distance) {
  uint32_t latency =
      !is_load(ordering, from) || ordering->block->problem.operations.items[from].latency;
  PUSH(ordering->arena, &ordering->block->problem.edges,
       (Edge){.from = from, .to = to, .latency = latency, .distance = distance});
}

static void order_across(const Ordering *ordering, uint32_t from, uint32_t to) {
  uint32_t distance =
      access_distance(ordering->maker->graph, node_of(ordering, from), node_of(ordering, to));
  if (distance)
    add_order(ordering, from, to, distance);
}

static void order_pair(const Ordering *ordering, uint32_t first, uint32_t second,
                       bool across_iterations) {
  const Graph *graph = ordering->maker->graph;
  NodeId earlier = node_of(ordering, first), later = node_of(ordering, second);
  if (is_load(ordering, first) && is_load(ordering, second))
    return;
  if (accesses_may_meet(graph, earlier, later) &&
      !predicates_exclude(graph, node_operand(graph, earlier, PREDICATE),
                          node_operand(graph, later, PREDICATE)))
    add_order(ordering, first, second, 0);
  else if (across_iterations)
    order_across(ordering, first, second);
  if (across_iterations)
    order_across(ordering, second, first);
}

// The first access of a run comes strictly after all of the run before, and before all of its own.
static void order_memory(const Ordering *ordering, IndexVector accesses, bool across_iterations) {
  bool is_cut = accesses.count > LONGEST_RUN;
  for (uint32_t later = 1; later < accesses.count; later++) {
    uint32_t second = accesses.items[later], run = (later - 1) / LONGEST_RUN * LONGEST_RUN;
    for (uint32_t earlier = run; earlier < later; earlier++)
      if (is_cut && (earlier == run || later % LONGEST_RUN == 0 || later + 1 == accesses.count))
        add_order(ordering, accesses.items[earlier], second, 0);
      else
        order_pair(ordering, accesses.items[earlier], second, across_iterations && !is_cut);
  }
  if (is_cut && across_iterations)
    add_order(ordering, LAST(accesses), accesses.items[0], 1);
}

void order_chain(Arena *arena, Problem *problem, IndexVector chain, uint32_t latency,
                 bool across_iterations) {
  for (uint32_t index = !across_iterations; index < chain.count && chain.count > 1; index++)
    PUSH(arena, &problem->edges,
         (Edge){.from = index ? chain.items[index - 1] : LAST(chain),
                .to = chain.items[index],
                .latency = latency,
                .distance = !index});
}

// No volatile access overtakes another, and those of one argument have a cycle each.
static void order_volatile(const Ordering *ordering, bool across_iterations) {
  const Graph *graph = ordering->maker->graph;
  uint32_t count = graph->interface->arguments.count;
  IndexVector all = {0}, *of_argument = NULL;
  for (uint32_t operation = 0; operation < ordering->block->nodes.count; operation++) {
    if (!node_is_volatile(graph, node_of(ordering, operation)) ||
        node_channel(graph, node_of(ordering, operation)))
      continue;
    if (!of_argument)
      of_argument = NEW_ARRAY(ordering->arena, IndexVector, count);
    const Node *node = graph_node(graph, node_of(ordering, operation));
    uint32_t argument = node->opcode == OP_OUTPUT ? node->attribute
                                                  : graph_memory(graph, node->attribute)->argument;
    PUSH(ordering->arena, &of_argument[argument], operation);
    PUSH(ordering->arena, &all, operation);
  }
  order_chain(ordering->arena, &ordering->block->problem, all, 0, across_iterations);
  for (uint32_t argument = 0; of_argument && argument < count; argument++)
    order_chain(ordering->arena, &ordering->block->problem, of_argument[argument], 1,
                across_iterations);
}

void order_accesses(Arena *arena, const ProblemMaker *maker, BlockProblem *block,
                    bool across_iterations) {
  const Graph *graph = maker->graph;
  Ordering ordering = {arena, maker, block};
  IndexVector *accesses = NEW_ARRAY(arena, IndexVector, graph->memories.count);
  bool *is_written = NEW_ARRAY(arena, bool, graph->memories.count);
  for (uint32_t operation = 0; operation < block->nodes.count; operation++) {
    const Node *node = graph_node(graph, block->nodes.items[operation]);
    if (node_is_access(graph, block->nodes.items[operation])) {
      PUSH(arena, &accesses[node->attribute], operation);
      is_written[node->attribute] |= node->opcode == OP_STORE;
    }
  }
  for (MemoryId memory = 0; memory < graph->memories.count; memory++)
    if (is_written[memory] && memory_allows_rewriting(graph_memory(graph, memory)))
      order_memory(&ordering, accesses[memory], across_iterations);
  order_volatile(&ordering, across_iterations);
  order_channels(arena, graph, block, across_iterations);
}
