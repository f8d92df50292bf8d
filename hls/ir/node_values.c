#include "ir/node_values.h"

#include "ir/evaluate.h"

enum { MOST_PURE_OPERANDS = 3 };

NodeValues node_values_create(Arena *arena, const Graph *graph) {
  NodeValues values = {.graph = graph,
                       .of = NEW_ARRAY(arena, uint64_t *, graph->nodes.count),
                       .is_narrow = NEW_ARRAY(arena, bool, graph->nodes.count)};
  FOR_EACH (node, graph->nodes)
    values.limb_count += words_for_width(node->width);
  uint64_t *limbs = NEW_ARRAY(arena, uint64_t, values.limb_count);
  for (NodeId id = 1; id < graph->nodes.count; id++) {
    const Node *node = graph_node(graph, id);
    values.of[id] = limbs;
    if (node->opcode == OP_CONSTANT)
      copy_word(limbs, node->words, node->width);
    limbs += words_for_width(node->width);
    values.is_narrow[id] = node->width <= 64;
    for (uint32_t i = 0; i < node->operand_count; i++)
      values.is_narrow[id] &= node_width(graph, node->operands[i]) <= 64;
  }
  return values;
}

void node_values_evaluate(const NodeValues *values, NodeId id) {
  const Node *node = graph_node(values->graph, id);
  if (values->is_narrow[id]) {
    uint64_t operands[MOST_PURE_OPERANDS] = {0};
    uint32_t widths[MOST_PURE_OPERANDS] = {0};
    for (uint32_t i = 0; i < node->operand_count; i++) {
      operands[i] = *values->of[node->operands[i]];
      widths[i] = node_width(values->graph, node->operands[i]);
    }
    *values->of[id] = evaluate_narrow(node, operands, widths);
    return;
  }
  Bits operands[MOST_PURE_OPERANDS];
  for (uint32_t i = 0; i < node->operand_count; i++)
    operands[i] = node_values_bits(values, node->operands[i]);
  Bits result = evaluate(node, operands);
  copy_word(values->of[id], result.words, node->width);
}
