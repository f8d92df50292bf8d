// Values that wait within one block share registers by the left-edge algorithm, over the steps of
// all blocks laid end to end. Of the registers that are free, a value takes the one whose wires to
// its unit and to its users' are most nearly there already.
//
// A multiplexer before a register would add to a path that has been timed without it, and on an
// FPGA it costs more than the register that it saves. So there, only values of one unit share.
#include "analysis/uses.h"
#include "bind/binder.h"
#include "support/heap.h"

enum { MOST_REGISTERS_COMPARED = 16 };

typedef struct {
  Heap busy; // by the step from which each is free
  IndexVector free;
} Pool;

typedef struct {
  Binder *binder;
  Uses uses;
  Map pool_numbers; // from a unit, or none, and a width
  VECTOR(Pool) pools;
} Sharer;

static Pool *pool_for(Sharer *sharer, NodeId value) {
  const Binder *binder = sharer->binder;
  uint32_t unit = binder->library->is_stepwise ? 0 : binder->binding->unit_of[value];
  uint32_t *number = map_slot(binder->scratch, &sharer->pool_numbers,
                              pair_key(unit, node_width(binder->graph, value)));
  if (!*number) {
    PUSH(binder->scratch, &sharer->pools, (Pool){0});
    *number = sharer->pools.count;
  }
  return &sharer->pools.items[*number - 1];
}

// Visits the wires into and out of a value's register. Returns their cost, and lays them if asked.
static double wire_register(Sharer *sharer, NodeId value, uint32_t held_in, bool lays) {
  Binder *binder = sharer->binder;
  const Binding *binding = binder->binding;
  uint32_t width = node_width(binder->graph, value);
  double cost = wire_cost(binder, result_place(binder, value), register_place(held_in), width);
  if (lays)
    wire_add(binder, result_place(binder, value), register_place(held_in));
  NodeVector users = users_of(&sharer->uses, value);
  FOR_EACH (user, users) {
    const Node *node = graph_node(binder->graph, *user);
    for (uint32_t operand = 0; operand < node->operand_count && binding->unit_of[*user];
         operand++) {
      Place sink = unit_input_place(binding->unit_of[*user],
                                    unit_input(node->opcode, operand, binding->is_swapped[*user]));
      cost += node->operands[operand] == value
                  ? wire_cost(binder, register_place(held_in), sink, width)
                  : 0;
      if (lays && node->operands[operand] == value)
        wire_add(binder, register_place(held_in), sink);
    }
  }
  return cost;
}

static uint32_t take_free_register(Sharer *sharer, NodeId value, IndexVector *free) {
  uint32_t *best = &LAST(*free), tried = 0;
  double least = 0;
  FOR_EACH_REVERSE (held_in, *free) {
    if (!sharer->uses.first || tried == MOST_REGISTERS_COMPARED)
      break;
    double cost = wire_register(sharer, value, *held_in, false);
    if (!tried++ || cost < least) {
      least = cost;
      best = held_in;
    }
  }
  uint32_t taken = *best;
  *best = POP(free);
  sharer->binder->binding->registers.items[taken - 1].value_count++;
  return taken;
}

static uint32_t choose_register(Sharer *sharer, NodeId value, int64_t written, int64_t last_read) {
  Binder *binder = sharer->binder;
  if (!binder->library->is_stepwise && !binder->binding->unit_of[value])
    return binder_add_register(binder, value);
  Pool *pool = pool_for(sharer, value);
  while (pool->busy.count && pool->busy.items[0].key <= written)
    PUSH(binder->scratch, &pool->free, heap_pop(&pool->busy).index);
  uint32_t held_in = pool->free.count ? take_free_register(sharer, value, &pool->free)
                                      : binder_add_register(binder, value);
  heap_push(binder->scratch, &pool->busy, last_read, held_in);
  if (sharer->uses.first)
    wire_register(sharer, value, held_in, true);
  return held_in;
}

void bind_local_registers(Binder *binder) {
  const Schedule *schedule = binder->schedule;
  Binding *binding = binder->binding;
  Sharer sharer = {.binder = binder};
  if (binder->graph->nodes.count <= LARGE_GRAPH) // above that, any free register will do
    sharer.uses = uses_find(binder->scratch, binder->graph);
  int64_t base = 0;
  for (BlockId block = 0; block < binder->graph->blocks.count;
       base += schedule->blocks[block++].length) {
    Heap order = {0};
    FOR_EACH (value, graph_block(binder->graph, block)->nodes)
      if (!schedule->blocks[block].interval && !binding->value_register[*value] &&
          binding->last_use[*value] > ready_step(schedule, *value))
        heap_push(binder->scratch, &order, ready_step(schedule, *value), *value);
    while (order.count) {
      NodeId value = heap_pop(&order).index;
      binding->capture_step[value] = ready_step(schedule, value);
      binding->value_register[value] = choose_register(
          &sharer, value, base + binding->capture_step[value], base + binding->last_use[value]);
    }
  }
}
