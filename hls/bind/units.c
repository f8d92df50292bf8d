// Operations take units in the order in which they start, which needs no more than the schedule has
// busy at once. Each takes the free unit where it adds the least to the multiplexers, or, where no
// limit forbids it, a new unit if that is smaller still.
#include "bind/binder.h"
#include "support/heap.h"

enum { MOST_UNITS_COMPARED = 12 };

typedef struct {
  Binder *binder;
  IndexVector *pools;    // for each resource, its units
  uint32_t *cursors;     // for each resource, where the search for a free unit goes on
  IndexVector free_from; // for each unit, in steps of all blocks laid end to end
  uint32_t base;         // of the block at hand, in those steps
  Map is_busy;           // in a pipeline, by occupation key
} UnitBinder;

static uint32_t add_unit(UnitBinder *state, uint32_t resource) {
  Binder *binder = state->binder;
  Unit unit = {.resource = resource,
               .number = resource == NO_RESOURCE ? 0 : state->pools[resource].count};
  PUSH(binder->arena, &binder->binding->units, unit);
  PUSH(binder->scratch, &state->free_from, 0);
  if (resource != NO_RESOURCE)
    PUSH(binder->scratch, &state->pools[resource], binder->binding->units.count);
  return binder->binding->units.count;
}

static bool is_in_pipeline(const Binder *binder, NodeId node) {
  return binder->schedule->blocks[graph_node(binder->graph, node)->block].interval;
}

static bool is_free(const UnitBinder *state, uint32_t unit, NodeId node) {
  const Binder *binder = state->binder;
  if (!is_in_pipeline(binder, node))
    return state->free_from.items[unit - 1] <= state->base + binder->schedule->nodes[node].start;
  for (uint32_t offset = 0; offset < binder->schedule->allocation.of_node[node].occupancy; offset++)
    if (map_get(&state->is_busy, occupation_key(binder, unit, node, offset)))
      return false;
  return true;
}

static void occupy(UnitBinder *state, uint32_t unit, NodeId node) {
  const Binder *binder = state->binder;
  uint32_t occupancy = binder->schedule->allocation.of_node[node].occupancy;
  if (!is_in_pipeline(binder, node))
    state->free_from.items[unit - 1] =
        state->base + binder->schedule->nodes[node].start + occupancy;
  for (uint32_t offset = 0; offset < occupancy && is_in_pipeline(binder, node); offset++)
    *map_slot(binder->scratch, &state->is_busy, occupation_key(binder, unit, node, offset)) = true;
}

// Zero if none is free.
static uint32_t cheapest_free_unit(UnitBinder *state, NodeId node, double *least) {
  const Binder *binder = state->binder;
  uint32_t resource = binder->schedule->allocation.of_node[node].resource, best = 0;
  uint32_t most = binder->graph->nodes.count > LARGE_GRAPH ? 1 : MOST_UNITS_COMPARED;
  IndexVector pool = state->pools[resource];
  for (uint32_t tried = 0, found = 0; tried < pool.count && found < most; tried++) {
    uint32_t unit = pool.items[pool.count > most ? ++state->cursors[resource] % pool.count : tried];
    if (!is_free(state, unit, node))
      continue;
    bool swaps;
    double cost = operation_cost(binder, node, unit, &swaps);
    if (!found++ || cost < *least) {
      *least = cost;
      best = unit;
    }
  }
  return best;
}

static uint32_t choose_unit(UnitBinder *state, NodeId node) {
  const Binder *binder = state->binder;
  const Allocation *allocation = &binder->schedule->allocation;
  const Operation *operation = &allocation->of_node[node];
  const Resource *resource = &allocation->resources.items[operation->resource];
  const IndexVector *pool = &state->pools[operation->resource];
  uint32_t reserved = operation->occupancy > 1 || !is_in_pipeline(binder, node)
                          ? binder->schedule->nodes[node].unit
                          : ANY_UNIT;
  // A memory has all of its ports, used or not.
  while (reserved == ANY_UNIT ? resource->unit_class == UNIT_NONE && pool->count < resource->limit
                              : pool->count <= reserved)
    add_unit(state, operation->resource);
  if (reserved != ANY_UNIT)
    return pool->items[reserved];
  double cost = 0;
  uint32_t best = cheapest_free_unit(state, node, &cost);
  ASSERT(best || !resource->limit || pool->count < resource->limit);
  bool pays = resource->limit || binder->library->is_stepwise || cost < resource->unit_cost;
  return best && pays ? best : add_unit(state, operation->resource);
}

static void bind_block(UnitBinder *state, const Block *block) {
  Binder *binder = state->binder;
  const Operation *operations = binder->schedule->allocation.of_node;
  Heap order = {0};
  state->is_busy = (Map){0};
  FOR_EACH (node, block->nodes)
    if (operations[*node].resource != NO_RESOURCE || operations[*node].latency)
      heap_push(binder->scratch, &order, binder->schedule->nodes[*node].start, *node);
  while (order.count) {
    NodeId node = heap_pop(&order).index;
    uint32_t unit = operations[node].resource == NO_RESOURCE ? add_unit(state, NO_RESOURCE)
                                                             : choose_unit(state, node);
    binder->binding->unit_of[node] = unit;
    operation_cost(binder, node, unit, &binder->binding->is_swapped[node]);
    operation_wire(binder, node, wire_add);
    occupy(state, unit, node);
  }
}

void bind_units(Binder *binder) {
  uint32_t resources = binder->schedule->allocation.resources.count;
  UnitBinder state = {.binder = binder,
                      .pools = NEW_ARRAY(binder->scratch, IndexVector, resources),
                      .cursors = NEW_ARRAY(binder->scratch, uint32_t, resources)};
  for (BlockId block = 0; block < binder->graph->blocks.count; block++) {
    bind_block(&state, graph_block(binder->graph, block));
    state.base += binder->schedule->blocks[block].length + 1;
  }
}
