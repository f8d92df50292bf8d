#include "analysis/demand.h"

#include "support/number.h"

#include <string.h>

Field field_of(Range range, uint32_t demanded) {
  bool is_signed = range_bits(range, true) < range_bits(range, false);
  uint32_t high = MAX(MIN(range_bits(range, is_signed), demanded), 1U);
  return (Field){MIN(range.zeros, high - 1), high, is_signed};
}

uint32_t memory_address_width(const Memory *memory) {
  return memory->length ? index_width(memory->length) : INDEX_WIDTH;
}

typedef struct {
  const Graph *graph;
  const ValueRanges *ranges;
  uint32_t *demanded;
  uint8_t *growths; // of parameters
  bool has_grown;
} Demand;

static uint32_t computed_bits(const Demand *demand, NodeId id) {
  return demand->demanded[id] ? field_of(demand->ranges->of_node[id], demand->demanded[id]).high
                              : 0;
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
    return computed_bits(demand, id);
  case KIND_ARITHMETIC: {
    bool carries_upward = node->opcode == OP_ADD || node->opcode == OP_SUBTRACT ||
                          opcode_is_multiply(node->opcode) ||
                          (node->opcode == OP_SHIFT_LEFT && !operand);
    return carries_upward ? computed_bits(demand, id) : MAXIMUM_WIDTH;
  }
  case KIND_EXIT: {
    NodeVector parameters = graph_block(graph, node->attribute)->parameters;
    bool is_argument = operand >= FIRST_ARGUMENT && operand - FIRST_ARGUMENT < parameters.count;
    return is_argument ? computed_bits(demand, parameters.items[operand - FIRST_ARGUMENT])
                       : MAXIMUM_WIDTH;
  }
  default:
    return MAXIMUM_WIDTH;
  }
}

static void visit(Demand *demand, NodeVector nodes) {
  const Graph *graph = demand->graph;
  FOR_EACH_REVERSE (id, nodes) {
    const Node *node = graph_node(graph, *id);
    if (node_is_volatile(graph, *id)) // it happens even if nothing uses it
      demand->demanded[*id] = node->width;
    for (uint32_t index = 0; index < node->operand_count && (!node->width || demand->demanded[*id]);
         index++) {
      NodeId operand = node->operands[index];
      uint32_t width = node_width(graph, operand), bits = demand_of_operand(demand, *id, index);
      if (MIN(bits, width) <= demand->demanded[operand])
        continue;
      demand->demanded[operand] = MIN(bits, width);
      demand->has_grown |= node_opcode(graph, operand) == OP_PARAMETER;
    }
  }
}

// A value that a loop shifts down would otherwise gain one bit a pass.
static void hasten(Demand *demand, const uint32_t *before) {
  enum { EXACT_GROWTHS = 3 };
  FOR_EACH (block, demand->graph->blocks)
    FOR_EACH (parameter, block->parameters)
      if (demand->demanded[*parameter] > before[*parameter] &&
          ++demand->growths[*parameter] > EXACT_GROWTHS)
        demand->demanded[*parameter] = node_width(demand->graph, *parameter);
}

uint32_t *demand_find(Arena *arena, const LoopForest *forest, const ValueRanges *ranges) {
  const Graph *graph = forest->graph;
  Demand demand = {graph, ranges, NEW_ARRAY(arena, uint32_t, graph->nodes.count),
                   NEW_ARRAY(arena, uint8_t, graph->nodes.count), true};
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
