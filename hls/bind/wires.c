// The places that data comes from and goes to, and what a wire between two of them adds.
#include "bind/binder.h"
#include "support/number.h"

typedef enum {
  AT_UNIT_INPUT,
  AT_UNIT_OUTPUT,
  AT_REGISTER,
  AT_UNIT_REGISTER,
  AT_NODE,
  AT_STAGE
} PlaceKind;

static Place place(PlaceKind kind, uint32_t first, uint32_t second) {
  return hash_combine(kind + 1, pair_key(first, second));
}

Place unit_input_place(uint32_t unit, uint32_t input) { return place(AT_UNIT_INPUT, unit, input); }

Place register_place(uint32_t held_in) { return place(AT_REGISTER, held_in, 0); }

Place result_place(const Binder *binder, NodeId node) {
  uint32_t unit = binder->binding->unit_of[node];
  return unit ? place(AT_UNIT_OUTPUT, unit, 0) : place(AT_NODE, node, 0);
}

static Place value_place(const Binder *binder, NodeId value, BlockId block, uint32_t step) {
  const Graph *graph = binder->graph;
  while (node_opcode(graph, value) == OP_AFTER)
    value = node_operand(graph, value, 0);
  const Node *node = graph_node(graph, value);
  if (node_kind(graph, value) == KIND_WIRING) {
    Place wired = place(AT_NODE, node->opcode, node->attribute);
    for (uint32_t index = 0; index < node->operand_count; index++)
      wired = hash_combine(wired, value_place(binder, node->operands[index], block, step));
    return wired;
  }
  uint32_t interval = node->block == block ? binder->schedule->blocks[block].interval : 0;
  uint32_t ready = ready_step(binder->schedule, value), unit = binder->binding->unit_of[value];
  if (node->block == block && node->opcode != OP_PARAMETER && step == ready)
    return result_place(binder, value);
  if (interval)
    return place(AT_STAGE, value, (step - ready) / interval);
  if (binder->binding->value_register[value])
    return register_place(binder->binding->value_register[value]);
  return unit && node->block == block ? place(AT_UNIT_REGISTER, unit, 0) : place(AT_NODE, value, 1);
}

// Where an operation finds an operand. Values of one unit that have no register yet count as one
// source, since they are likely to get the same.
static Place operand_place(const Binder *binder, NodeId node, uint32_t operand) {
  return value_place(binder, node_operand(binder->graph, node, operand),
                     graph_node(binder->graph, node)->block, binder->schedule->nodes[node].start);
}

// Multiplexers grow deeper as they fill, so a little is charged for each input that is there.
double wire_cost(const Binder *binder, Place source, Place sink, uint32_t width) {
  uint32_t fan_in = map_get(&binder->fan_ins, sink);
  if (!fan_in || map_get(&binder->wires, hash_combine(source, sink)))
    return 0;
  return binder->input_area * width * (1 + fan_in / 256.0);
}

void wire_add(Binder *binder, Place source, Place sink) {
  if (!(*map_slot(binder->scratch, &binder->wires, hash_combine(source, sink)))++)
    ++*map_slot(binder->scratch, &binder->fan_ins, sink);
}

// An operand's place can change while its wire lies, when its producer moves; that wire then stays.
void wire_remove(Binder *binder, Place source, Place sink) {
  uint32_t *count = map_slot(binder->scratch, &binder->wires, hash_combine(source, sink));
  if (*count && !--*count)
    --*map_slot(binder->scratch, &binder->fan_ins, sink);
}

// A multiplier's inputs differ in width, and its pool was timed for them as they stand.
static bool may_swap(const Binder *binder, NodeId id) {
  const Node *node = graph_node(binder->graph, id);
  uint32_t resource = binder->schedule->allocation.of_node[id].resource;
  if (!opcode_traits[node->opcode].commutes || resource == NO_RESOURCE)
    return false;
  Operator pool = binder->schedule->allocation.resources.items[resource].shape;
  return !opcode_is_multiply(node->opcode) || pool.left_width == pool.right_width ||
         node_width(binder->graph, node->operands[0]) ==
             node_width(binder->graph, node->operands[1]);
}

static uint32_t first_wired_operand(const Graph *graph, NodeId node) {
  return node_is_access(graph, node) ? INDEX : 0;
}

double operation_cost(const Binder *binder, NodeId id, uint32_t unit, bool *swaps) {
  const Graph *graph = binder->graph;
  const Node *node = graph_node(graph, id);
  double costs[2] = {0, 0};
  uint32_t ways = may_swap(binder, id) ? 2 : 1, held_in = binder->binding->value_register[id];
  for (uint32_t operand = first_wired_operand(graph, id); operand < node->operand_count;
       operand++) {
    Place source = operand_place(binder, id, operand);
    for (uint32_t way = 0; way < ways; way++)
      costs[way] +=
          wire_cost(binder, source, unit_input_place(unit, unit_input(node->opcode, operand, way)),
                    node_width(graph, node->operands[operand]));
  }
  *swaps = ways == 2 && costs[1] < costs[0];
  return costs[*swaps] + (held_in ? wire_cost(binder, place(AT_UNIT_OUTPUT, unit, 0),
                                              register_place(held_in), node->width)
                                  : 0);
}

void operation_wire(Binder *binder, NodeId id, void (*change)(Binder *, Place, Place)) {
  const Binding *binding = binder->binding;
  const Node *node = graph_node(binder->graph, id);
  for (uint32_t operand = first_wired_operand(binder->graph, id); operand < node->operand_count;
       operand++)
    change(binder, operand_place(binder, id, operand),
           unit_input_place(binding->unit_of[id],
                            unit_input(node->opcode, operand, binding->is_swapped[id])));
  if (binding->value_register[id])
    change(binder, result_place(binder, id), register_place(binding->value_register[id]));
}

uint64_t occupation_key(const Binder *binder, uint32_t unit, NodeId node, uint32_t offset) {
  const Schedule *schedule = binder->schedule;
  uint32_t interval = schedule->blocks[graph_node(schedule->graph, node)->block].interval;
  uint32_t step = schedule->nodes[node].start + offset;
  return pair_key(unit, interval ? step % interval : step);
}
