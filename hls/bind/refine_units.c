// Takes up each operation's wires and lays them again where they cost least: on its own unit with
// the operands either way round, on another free unit, or in exchange with the operation there.
#include "bind/binder.h"

enum { MOST_TRIALS = 100000, ROUNDS = 2 };

typedef struct {
  Binder *binder;
  IndexVector *pools; // for each resource, its units
  Map occupants;      // in the block at hand, by occupation key
  uint32_t trials;
} Refiner;

static void set_occupant(Refiner *refiner, NodeId node, NodeId occupant) {
  const Binder *binder = refiner->binder;
  for (uint32_t offset = 0; offset < binder->schedule->allocation.of_node[node].occupancy; offset++)
    *map_slot(binder->scratch, &refiner->occupants,
              occupation_key(binder, binder->binding->unit_of[node], node, offset)) = occupant;
}

static void lift(Refiner *refiner, NodeId node) {
  operation_wire(refiner->binder, node, wire_remove);
  set_occupant(refiner, node, NO_NODE);
}

static void settle(Refiner *refiner, NodeId node, uint32_t unit) {
  Binding *binding = refiner->binder->binding;
  operation_cost(refiner->binder, node, unit, &binding->is_swapped[node]);
  binding->unit_of[node] = unit;
  operation_wire(refiner->binder, node, wire_add);
  set_occupant(refiner, node, node);
}

// A register that several values share has a multiplexer only where the library makes that free of
// delay. Elsewhere its values must stay on one unit.
static bool is_movable(const Binder *binder, NodeId node) {
  uint32_t held_in = binder->binding->value_register[node];
  return binder->library->is_stepwise || !held_in ||
         binder->binding->registers.items[held_in - 1].value_count == 1;
}

// Whether the unit is free for the operation, or taken in just those steps by one that can move.
static bool find_rival(const Refiner *refiner, NodeId node, uint32_t unit, NodeId *rival) {
  const Binder *binder = refiner->binder;
  *rival = map_get(&refiner->occupants, occupation_key(binder, unit, node, 0));
  for (uint32_t offset = 1; offset < binder->schedule->allocation.of_node[node].occupancy; offset++)
    if (map_get(&refiner->occupants, occupation_key(binder, unit, node, offset)) != *rival)
      return false;
  return !*rival || is_movable(binder, *rival);
}

// The operation has been lifted from `home`. Returns whether it settled on `unit`.
static bool try_unit(Refiner *refiner, NodeId node, uint32_t home, uint32_t unit) {
  const Binder *binder = refiner->binder;
  NodeId rival;
  bool swaps;
  if (unit == home || !find_rival(refiner, node, unit, &rival))
    return false;
  if (rival)
    lift(refiner, rival);
  double gain =
      operation_cost(binder, node, home, &swaps) - operation_cost(binder, node, unit, &swaps);
  if (rival)
    gain +=
        operation_cost(binder, rival, unit, &swaps) - operation_cost(binder, rival, home, &swaps);
  bool moves = gain > binder->input_area;
  if (moves)
    settle(refiner, node, unit);
  if (rival)
    settle(refiner, rival, moves ? home : unit);
  return moves;
}

static void refine_operation(Refiner *refiner, NodeId node) {
  const Binder *binder = refiner->binder;
  uint32_t home = binder->binding->unit_of[node];
  lift(refiner, node);
  FOR_EACH (unit, refiner->pools[binder->schedule->allocation.of_node[node].resource])
    if (is_movable(binder, node) && refiner->trials++ < MOST_TRIALS &&
        try_unit(refiner, node, home, *unit))
      return;
  settle(refiner, node, home);
}

static bool is_pooled(const Binder *binder, NodeId node) {
  return binder->schedule->allocation.of_node[node].resource != NO_RESOURCE;
}

// Operations of exclusive paths may be on one unit at once, so theirs stay where they were put.
static bool has_guards(const Binder *binder, const Block *block) {
  FOR_EACH (node, block->nodes)
    if (binder->schedule->nodes[*node].guard)
      return true;
  return false;
}

void refine_units(Binder *binder) {
  if (binder->graph->nodes.count > MOST_TRIALS / 4)
    return;
  Refiner refiner = {.binder = binder,
                     .pools = NEW_ARRAY(binder->scratch, IndexVector,
                                        binder->schedule->allocation.resources.count)};
  for (uint32_t unit = 1; unit <= binder->binding->units.count; unit++)
    if (binder->binding->units.items[unit - 1].resource != NO_RESOURCE)
      PUSH(binder->scratch, &refiner.pools[binder->binding->units.items[unit - 1].resource], unit);
  binder->wires = binder->fan_ins = (Map){0};
  FOR_EACH (block, binder->graph->blocks)
    FOR_EACH (node, block->nodes)
      if (is_pooled(binder, *node))
        operation_wire(binder, *node, wire_add);
  FOR_EACH (block, binder->graph->blocks) {
    if (has_guards(binder, block))
      continue;
    refiner.occupants = (Map){0};
    FOR_EACH (node, block->nodes)
      if (is_pooled(binder, *node))
        set_occupant(&refiner, *node, *node);
    for (uint32_t round = 0; round < ROUNDS; round++)
      FOR_EACH (node, block->nodes)
        if (is_pooled(binder, *node))
          refine_operation(&refiner, *node);
  }
}
