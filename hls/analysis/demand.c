#include "analysis/demand.h"

#include "support/number.h"

#include <string.h>

Field field_of(Range range, uint32_t demanded) {
  uint32_t as_signed = range_bits(range, true), as_unsigned = range_bits(range, false);
  uint32_t high = MAX(MIN(MIN(as_signed, as_unsigned), demanded), 1U);
  return (Field){MIN(range.zeros, high - 1), high, as_signed < as_unsigned};
}

uint32_t memory_address_width(const Memory *memory) {
  return memory->length ? index_width(memory->length) : INDEX_WIDTH;
}

typedef struct {
  const Graph *graph;
  const NodeVector *incoming;
  const ValueRanges *ranges;
  uint32_t *demanded;
  uint32_t *computed; // for each node, the demanded bits that its range leaves open
  bool *is_settled;   // for each node, whether its operands know of its demand
  uint8_t *growths;   // of parameters
  bool has_grown;
} Demand;

static void raise_demand(Demand *demand, NodeId id, uint32_t bits) {
  demand->demanded[id] = bits;
  demand->computed[id] = field_of(demand->ranges->of_node[id], bits).high;
  demand->is_settled[id] = false;
  const Node *node = graph_node(demand->graph, id);
  if (node->opcode == OP_PARAMETER)
    FOR_EACH (exit, demand->incoming[node->block])
      demand->is_settled[*exit] = false;
}

static uint32_t demand_of_wiring(const Demand *demand, NodeId id, uint32_t operand) {
  const Node *node = graph_node(demand->graph, id);
  uint32_t bits = demand->demanded[id];
  if (node->opcode == OP_SLICE)
    return node->attribute + bits;
  uint32_t below =
      node->opcode == OP_CONCAT && !operand ? node_width(demand->graph, node->operands[1]) : 0;
  return bits > below ? bits - below : 0;
}

static uint32_t demand_of_operand(const Demand *demand, NodeId id, uint32_t operand) {
  const Graph *graph = demand->graph;
  const Node *node = graph_node(graph, id);
  if (node_is_access(graph, id) && operand == INDEX)
    return memory_address_width(graph_memory(graph, node->attribute));
  switch (node_kind(graph, id)) {
  case KIND_WIRING:
    return demand_of_wiring(demand, id, operand);
  case KIND_LOGIC:
    return demand->computed[id];
  case KIND_ARITHMETIC: {
    bool carries_upward = node->opcode == OP_ADD || node->opcode == OP_SUBTRACT ||
                          opcode_is_multiply(node->opcode) ||
                          (node->opcode == OP_SHIFT_LEFT && !operand);
    return carries_upward ? demand->computed[id] : MAXIMUM_WIDTH;
  }
  case KIND_EXIT: {
    NodeVector parameters = graph_block(graph, node->attribute)->parameters;
    bool is_argument = operand >= FIRST_ARGUMENT && operand - FIRST_ARGUMENT < parameters.count;
    return is_argument ? demand->computed[parameters.items[operand - FIRST_ARGUMENT]]
                       : MAXIMUM_WIDTH;
  }
  default:
    return MAXIMUM_WIDTH;
  }
}

static void pass_on(Demand *demand, NodeId id) {
  const Graph *graph = demand->graph;
  const Node *node = graph_node(graph, id);
  if (demand->demanded[id] < node->width &&
      node_is_volatile(graph, id)) // it happens even if nothing uses it
    raise_demand(demand, id, node->width);
  if (node->width && !demand->demanded[id])
    return;
  for (uint32_t index = 0; index < node->operand_count; index++) {
    NodeId operand = node->operands[index];
    uint32_t width = node_width(graph, operand), bits = demand_of_operand(demand, id, index);
    if (MIN(bits, width) <= demand->demanded[operand])
      continue;
    raise_demand(demand, operand, MIN(bits, width));
    demand->has_grown |= node_opcode(graph, operand) == OP_PARAMETER;
  }
}

static void visit(Demand *demand, NodeVector nodes) {
  FOR_EACH_REVERSE (id, nodes)
    if (!demand->is_settled[*id]) {
      demand->is_settled[*id] = true;
      pass_on(demand, *id);
    }
}

// A value that a loop shifts down would otherwise gain one bit a pass.
static void hasten(Demand *demand, const uint32_t *before) {
  enum { EXACT_GROWTHS = 3 };
  FOR_EACH (block, demand->graph->blocks)
    FOR_EACH (parameter, block->parameters)
      if (demand->demanded[*parameter] > before[*parameter] &&
          ++demand->growths[*parameter] > EXACT_GROWTHS)
        raise_demand(demand, *parameter, node_width(demand->graph, *parameter));
}

uint32_t *demand_find(Arena *arena, const LoopForest *forest, const ValueRanges *ranges) {
  const Graph *graph = forest->graph;
  Demand demand = {graph,
                   forest->incoming,
                   ranges,
                   NEW_ARRAY(arena, uint32_t, graph->nodes.count),
                   NEW_ARRAY(arena, uint32_t, graph->nodes.count),
                   NEW_ARRAY(arena, bool, graph->nodes.count),
                   NEW_ARRAY(arena, uint8_t, graph->nodes.count),
                   true};
  uint32_t *before = NEW_ARRAY(arena, uint32_t, graph->nodes.count);
  while (demand.has_grown) {
    demand.has_grown = false;
    memcpy(before, demand.demanded, graph->nodes.count * sizeof *before);
    FOR_EACH_REVERSE (block, forest->dominators.order) {
      visit(&demand, graph_block(graph, *block)->exits);
      visit(&demand, graph_block(graph, *block)->nodes);
    }
    hasten(&demand, before);
  }
  return demand.demanded;
}
