// Operations take units in the order in which they start, which needs no more than the schedule has
// busy at once. Among free units, the one with the fewest operations keeps multiplexers shallow.
#include "bind/binding.h"
#include "support/heap.h"

enum { MOST_UNITS_COMPARED = 8 };

typedef struct {
  Arena *arena, *scratch;
  const Schedule *schedule;
  Binding *binding;
  IndexVector *pools; // for each resource, its units
  uint32_t *cursors;  // for each resource, where the search for a free unit goes on
  Map is_busy;        // from a unit and a step of the block at hand
} UnitBinder;

static uint32_t add_unit(UnitBinder *binder, uint32_t resource) {
  Unit unit = {.resource = resource,
               .number = resource == NO_RESOURCE ? 0 : binder->pools[resource].count};
  PUSH(binder->arena, &binder->binding->units, unit);
  if (resource != NO_RESOURCE)
    PUSH(binder->scratch, &binder->pools[resource], binder->binding->units.count);
  return binder->binding->units.count;
}

static uint64_t busy_key(const UnitBinder *binder, uint32_t unit, NodeId node, uint32_t offset) {
  const Schedule *schedule = binder->schedule;
  uint32_t interval = schedule->blocks[graph_node(schedule->graph, node)->block].interval;
  uint32_t step = schedule->nodes[node].start + offset;
  return pair_key(unit, interval ? step % interval : step);
}

static bool is_free(const UnitBinder *binder, uint32_t unit, NodeId node) {
  for (uint32_t offset = 0; offset < binder->schedule->allocation.of_node[node].occupancy; offset++)
    if (map_get(&binder->is_busy, busy_key(binder, unit, node, offset)))
      return false;
  return true;
}

static uint32_t choose_unit(UnitBinder *binder, NodeId node) {
  const Operation *operation = &binder->schedule->allocation.of_node[node];
  const Resource *resource = &binder->schedule->allocation.resources.items[operation->resource];
  IndexVector *pool = &binder->pools[operation->resource];
  uint32_t reserved = operation->occupancy > 1 ? binder->schedule->nodes[node].unit : ANY_UNIT;
  // A memory has all of its ports, used or not.
  while (reserved == ANY_UNIT ? resource->unit_class == UNIT_NONE && pool->count < resource->limit
                              : pool->count <= reserved)
    add_unit(binder, operation->resource);
  if (reserved != ANY_UNIT)
    return pool->items[reserved];
  const Unit *units = binder->binding->units.items;
  uint32_t best = 0, *cursor = &binder->cursors[operation->resource];
  for (uint32_t tried = 0, found = 0; tried < pool->count && found < MOST_UNITS_COMPARED; tried++) {
    uint32_t unit =
        pool->items[pool->count > MOST_UNITS_COMPARED ? ++*cursor % pool->count : tried];
    if (!is_free(binder, unit, node))
      continue;
    found += pool->count > MOST_UNITS_COMPARED ? MOST_UNITS_COMPARED : 1;
    if (!best || units[unit - 1].operations.count < units[best - 1].operations.count)
      best = unit;
  }
  ASSERT(best || !resource->limit || pool->count < resource->limit);
  return best ? best : add_unit(binder, operation->resource);
}

static void bind_block(UnitBinder *binder, const Block *block) {
  const Schedule *schedule = binder->schedule;
  const Operation *operations = schedule->allocation.of_node;
  Heap order = {0};
  binder->is_busy = (Map){0};
  FOR_EACH (node, block->nodes)
    if (operations[*node].resource != NO_RESOURCE || operations[*node].latency)
      heap_push(binder->scratch, &order, schedule->nodes[*node].start, *node);
  while (order.count) {
    NodeId node = heap_pop(&order).index;
    uint32_t unit = operations[node].resource == NO_RESOURCE ? add_unit(binder, NO_RESOURCE)
                                                             : choose_unit(binder, node);
    binder->binding->unit_of[node] = unit;
    PUSH(binder->arena, &binder->binding->units.items[unit - 1].operations, node);
    for (uint32_t offset = 0; offset < operations[node].occupancy; offset++)
      *map_slot(binder->scratch, &binder->is_busy, busy_key(binder, unit, node, offset)) = true;
  }
}

void bind_units(Arena *arena, const Schedule *schedule, Binding *binding) {
  Arena *scratch = arena_create();
  uint32_t resources = schedule->allocation.resources.count;
  UnitBinder binder = {arena,
                       scratch,
                       schedule,
                       binding,
                       NEW_ARRAY(scratch, IndexVector, resources),
                       NEW_ARRAY(scratch, uint32_t, resources),
                       {0}};
  FOR_EACH (block, schedule->graph->blocks)
    bind_block(&binder, block);
  arena_destroy(scratch);
}
