// A queue moves one word a cycle, in the order of the source. Different channels are tied only
// within an iteration, so that a pipeline can read its next word before it writes this one.
#include "analysis/predicates.h"
#include "schedule/block_problem.h"
#include "support/number.h"

enum {
  MOST_PAIRED = 32,       // accesses of a queue that are told apart by their predicates
  USUAL_BUS_LATENCY = 16, // that a pipeline leaves between a request and its first word
};

typedef struct {
  Arena *arena;
  const Graph *graph;
  BlockProblem *block;
  bool across_iterations;
} Ordering;

static NodeId node_of(const Ordering *ordering, uint32_t operation) {
  return ordering->block->nodes.items[operation];
}

static bool is_store(const Ordering *ordering, uint32_t operation) {
  return node_opcode(ordering->graph, node_of(ordering, operation)) == OP_STORE;
}

static void add_order(const Ordering *ordering, uint32_t from, uint32_t to, uint32_t latency,
                      uint32_t distance) {
  if (!distance || ordering->across_iterations)
    PUSH(ordering->arena, &ordering->block->problem.edges,
         (Edge){.from = from, .to = to, .latency = latency, .distance = distance});
}

// A probe moves nothing, so the access that it allows may share its cycle.
static void order_on_queue(const Ordering *ordering, uint32_t from, uint32_t to,
                           uint32_t distance) {
  add_order(ordering, from, to, !node_is_probe(ordering->graph, node_of(ordering, from)), distance);
}

static void order_queue(const Ordering *ordering, IndexVector accesses) {
  const Graph *graph = ordering->graph;
  if (accesses.count > MOST_PAIRED) {
    order_chain(ordering->arena, &ordering->block->problem, accesses, 1,
                ordering->across_iterations);
    return;
  }
  FOR_EACH (later, accesses)
    for (const uint32_t *earlier = accesses.items; earlier < later; earlier++) {
      bool is_either =
          predicates_exclude(graph, node_operand(graph, node_of(ordering, *earlier), PREDICATE),
                             node_operand(graph, node_of(ordering, *later), PREDICATE));
      order_on_queue(ordering, *earlier, *later, is_either);
      order_on_queue(ordering, *later, *earlier, 1);
    }
}

// A word that is read after a write may be the answer to it, so the write must be through.
static void order_among_queues(const Ordering *ordering, IndexVector accesses) {
  const Graph *graph = ordering->graph;
  for (uint32_t index = 1; index < accesses.count; index++) {
    uint32_t from = accesses.items[index - 1], to = accesses.items[index];
    bool is_other_queue = graph_node(graph, node_of(ordering, from))->attribute !=
                          graph_node(graph, node_of(ordering, to))->attribute;
    add_order(ordering, from, to,
              is_other_queue && is_store(ordering, from) && !is_store(ordering, to), 0);
  }
  IndexVector strict = {0};
  FOR_EACH (access, accesses) {
    const Memory *memory =
        graph_memory(graph, graph_node(graph, node_of(ordering, *access))->attribute);
    if (graph->interface->arguments.items[memory->argument].keeps_order)
      PUSH(ordering->arena, &strict, *access);
  }
  if (strict.count > 1)
    add_order(ordering, LAST(strict), strict.items[0], 1, 1);
}

static bool is_shared(const Ordering *ordering, uint32_t operation) {
  const Graph *graph = ordering->graph;
  NodeId node = node_of(ordering, operation);
  const Memory *memory =
      node_is_access(graph, node) ? graph_memory(graph, graph_node(graph, node)->attribute) : NULL;
  return memory && memory->kind == MEMORY_ARGUMENT &&
         graph->interface->arguments.items[memory->argument].is_shared;
}

// A task hands a RAM on only after its accesses. They need no edge from the word that handed it
// over, since their indices are made from that.
static void order_handovers(const Ordering *ordering, IndexVector on_queues) {
  FOR_EACH (token, on_queues) {
    if (!is_store(ordering, *token) || !is_shared(ordering, *token))
      continue;
    for (uint32_t access = 0; access < ordering->block->nodes.count; access++)
      if (is_shared(ordering, access) && !node_channel(ordering->graph, node_of(ordering, access)))
        add_order(ordering, access, *token, 1, access > *token);
  }
}

// The accesses of one argument behind an AXI master.
typedef struct {
  IndexVector requests, loads, stores;
  IndexVector last_loads; // for each request, of its words in this block; else itself
} Bus;

static uint32_t request_latency(const Ordering *ordering, const Argument *argument,
                                IndexVector accesses) {
  uint32_t latency =
      argument->attachment.latency ? argument->attachment.latency : USUAL_BUS_LATENCY;
  uint32_t requests = 0;
  FOR_EACH (access, accesses)
    requests += node_channel(ordering->graph, node_of(ordering, *access)) == CHANNEL_REQUESTS;
  // Outside a pipeline there is nothing to do meanwhile but to ask for more.
  return MIN(latency,
             ordering->across_iterations ? MOST_REQUESTS / 2 + MOST_REQUESTS / 4 : requests);
}

static Bus order_within_bus(const Ordering *ordering, IndexVector accesses, uint32_t latency) {
  Bus bus = {0};
  FOR_EACH (access, accesses)
    if (node_channel(ordering->graph, node_of(ordering, *access)) == CHANNEL_REQUESTS) {
      if (bus.stores.count)
        add_order(ordering, LAST(bus.stores), *access, 1, 0);
      if (bus.requests.count >= MOST_REQUESTS)
        add_order(ordering, bus.last_loads.items[bus.requests.count - MOST_REQUESTS], *access, 1,
                  0);
      PUSH(ordering->arena, &bus.requests, *access);
      PUSH(ordering->arena, &bus.last_loads, *access);
    } else if (is_store(ordering, *access)) {
      if (bus.loads.count)
        add_order(ordering, LAST(bus.loads), *access, 0, 0);
      PUSH(ordering->arena, &bus.stores, *access);
    } else {
      if (bus.requests.count) {
        add_order(ordering, LAST(bus.requests), *access, latency, 0);
        LAST(bus.last_loads) = *access;
      }
      PUSH(ordering->arena, &bus.loads, *access);
    }
  return bus;
}

static void order_bus(const Ordering *ordering, const Argument *argument, IndexVector accesses) {
  Bus bus = order_within_bus(ordering, accesses, request_latency(ordering, argument, accesses));
  const IndexVector chains[] = {bus.requests, bus.loads, bus.stores};
  for (size_t index = 0; index < COUNT_OF(chains); index++)
    order_chain(ordering->arena, &ordering->block->problem, chains[index], 1,
                ordering->across_iterations);
  if (bus.stores.count && bus.requests.count)
    add_order(ordering, LAST(bus.stores), bus.requests.items[0], 1, 1);
  if (bus.loads.count && bus.stores.count)
    add_order(ordering, LAST(bus.loads), bus.stores.items[0], 0, 1);
  if (bus.loads.count && bus.requests.count) // the adapter holds only so many
    add_order(ordering, LAST(bus.loads), bus.requests.items[0], 1,
              MAX(MOST_REQUESTS / bus.requests.count, 1U));
}

void order_channels(Arena *arena, const Graph *graph, BlockProblem *block, bool across_iterations) {
  Ordering ordering = {arena, graph, block, across_iterations};
  IndexVector on_queues = {0}, *of_argument = NULL;
  for (uint32_t operation = 0; operation < block->nodes.count; operation++) {
    NodeId node = block->nodes.items[operation];
    if (!node_channel(graph, node))
      continue;
    if (!of_argument)
      of_argument = NEW_ARRAY(arena, IndexVector, graph->interface->arguments.count);
    PUSH(arena, &of_argument[graph_memory(graph, graph_node(graph, node)->attribute)->argument],
         operation);
    if (node_is_on_queue(graph, node))
      PUSH(arena, &on_queues, operation);
  }
  order_among_queues(&ordering, on_queues);
  order_handovers(&ordering, on_queues);
  for (uint32_t index = 0; of_argument && index < graph->interface->arguments.count; index++) {
    const Argument *argument = &graph->interface->arguments.items[index];
    if (argument_is_on_master(argument))
      order_bus(&ordering, argument, of_argument[index]);
    else
      order_queue(&ordering, of_argument[index]);
  }
}
