#include "elastic/order_queues.h"

#include "elastic/order_lanes.h"
#include "support/number.h"

enum {
  MOST_SEARCHERS = 12,     // accesses of a memory in a loop, each with a comparator for each slot
  MOST_QUEUES_OF_LOOP = 4, // for one memory
  MOST_QUEUES = 16,        // likewise, in all loops
  MOST_SLOTS = 16,
  SPARE_SLOTS = 3, // for the cycle of the write itself, and for buffers that the clock asks for
};

static uint32_t latency_of(const Graph *graph, const Target *target, NodeId id) {
  const Node *node = graph_node(graph, id);
  if (node->opcode == OP_LOAD)
    return memory_read_latency(graph, node->attribute);
  if (node->opcode == OP_APPLY)
    return target->routine_units ? target->routine_units[node->attribute].cost.latency : 0;
  if (node_kind(graph, id) != KIND_ARITHMETIC)
    return 0;
  if (opcode_is_divide(node->opcode))
    return node->width / 2;
  return opcode_is_multiply(node->opcode)
             ? operator_cost(target->library, operator_of(graph, id), target->budget).latency
             : 0;
}

const uint32_t *estimate_arrivals(Arena *arena, const LoopForest *forest, const Target *target) {
  const Graph *graph = forest->graph;
  uint32_t *arrivals = NEW_ARRAY(arena, uint32_t, graph->nodes.count);
  FOR_EACH (loop, forest->loops) {
    if ((*loop)->children.count)
      continue;
    FOR_EACH (id, (*loop)->blocks) {
      const Block *block = graph_block(graph, *id);
      for (uint32_t place = 0; place < block->parameters.count && *id != (*loop)->header; place++)
        FOR_EACH (edge, forest->incoming[*id]) {
          uint32_t *arrival = &arrivals[block->parameters.items[place]];
          *arrival = MAX(*arrival, arrivals[node_operand(graph, *edge, FIRST_ARGUMENT + place)]);
        }
      FOR_EACH (node, block->nodes) {
        for (uint32_t place = 0; place < graph_node(graph, *node)->operand_count; place++)
          if (loop_defines(forest, *loop, node_operand(graph, *node, place)))
            arrivals[*node] = MAX(arrivals[*node], arrivals[node_operand(graph, *node, place)]);
        arrivals[*node] += latency_of(graph, target, *node);
      }
    }
  }
  return arrivals;
}

static const Loop *loop_of(const Order *order, NodeId node) {
  return order->forest.innermost[graph_node(order->forest.graph, node)->block];
}

bool access_searches_queue(const Order *order, NodeId access, NodeId store) {
  return loop_of(order, access) == loop_of(order, store);
}

// The stores of a loop that have a load in their lane.
static NodeVector find_holding_stores(Arena *arena, const Order *order, NodeVector accesses) {
  const Graph *graph = order->forest.graph;
  Lanes lanes = loop_of(order, accesses.items[0])->blocks.count == 1
                    ? find_lanes(arena, graph, accesses, true)
                    : single_lane(arena, accesses);
  bool *has_load = NEW_ARRAY(arena, bool, lanes.count);
  for (uint32_t place = 0; place < accesses.count; place++)
    has_load[lanes.of_access[place]] |= node_opcode(graph, accesses.items[place]) == OP_LOAD;
  NodeVector stores = {0};
  for (uint32_t place = 0; place < accesses.count; place++)
    if (node_opcode(graph, accesses.items[place]) == OP_STORE && has_load[lanes.of_access[place]])
      PUSH(arena, &stores, accesses.items[place]);
  return stores;
}

static uint32_t slots_for(const Graph *graph, const uint32_t *arrivals, NodeId store) {
  uint32_t turn = MAX(arrivals[node_operand(graph, store, PREDICATE)],
                      arrivals[node_operand(graph, store, INDEX)]);
  uint32_t word = arrivals[node_operand(graph, store, STORED_VALUE)];
  return word > turn ? MIN(word - turn + SPARE_SLOTS, (uint32_t)MOST_SLOTS) : 2;
}

void choose_queues(Order *order, const uint32_t *arrivals, NodeVector accesses) {
  Arena *scratch = arena_create();
  VECTOR(NodeVector) of_loop = {0};
  Map places = {0};
  FOR_EACH (access, accesses) {
    const Loop *loop = loop_of(order, *access);
    if (!loop || loop->children.count)
      continue;
    uint32_t *place = map_slot(scratch, &places, loop->header);
    if (!*place) {
      PUSH(scratch, &of_loop, (NodeVector){0});
      *place = of_loop.count;
    }
    PUSH(scratch, &of_loop.items[*place - 1], *access);
  }
  uint32_t queues = 0;
  FOR_EACH (searchers, of_loop) {
    if (searchers->count > MOST_SEARCHERS)
      continue;
    NodeVector stores = find_holding_stores(scratch, order, *searchers);
    if (stores.count > MOST_QUEUES_OF_LOOP || queues + stores.count > MOST_QUEUES)
      continue;
    queues += stores.count;
    FOR_EACH (store, stores)
      order->queue_slots[*store] = slots_for(order->forest.graph, arrivals, *store);
  }
  arena_destroy(scratch);
}
