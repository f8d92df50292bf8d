#include "ir/node_values.h"

#include "ir/evaluate.h"
#include "ir/routine.h"

enum { MOST_PURE_OPERANDS = 3 };

static Instruction instruction_of(const NodeValues *values, const Node *node) {
  uint32_t last = node->operand_count - 1;
  NodeId first = node->operands[0], final = node->operands[last];
  return (Instruction){
      values->of[first], values->of[node->operands[last > 0]], values->of[final],
      short_cut_of(node, node_width(values->graph, first), node_width(values->graph, final))};
}

NodeValues node_values_create(Arena *arena, const Graph *graph) {
  NodeValues values = {.graph = graph,
                       .of = NEW_ARRAY(arena, uint64_t *, graph->nodes.count),
                       .is_narrow = NEW_ARRAY(arena, bool, graph->nodes.count),
                       .instructions = NEW_ARRAY(arena, Instruction, graph->nodes.count),
                       .of_routine = NEW_ARRAY(arena, NodeValues, graph->routines.count)};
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
  for (NodeId id = 1; id < graph->nodes.count; id++)
    if (values.is_narrow[id] && opcode_has_short_cut(node_opcode(graph, id)))
      values.instructions[id] = instruction_of(&values, graph_node(graph, id));
  for (uint32_t routine = 0; routine < graph->routines.count; routine++)
    values.of_routine[routine] = node_values_create(arena, graph->routines.items[routine]);
  return values;
}

void node_values_evaluate_slowly(const NodeValues *values, NodeId id) {
  const Node *node = graph_node(values->graph, id);
  Bits operands[MOST_PURE_OPERANDS];
  for (uint32_t i = 0; i < node->operand_count; i++)
    operands[i] = node_values_bits(values, node->operands[i]);
  Bits result = node->opcode == OP_APPLY
                    ? routine_run(&values->of_routine[node->attribute], operands)
                    : evaluate(node, operands);
  copy_word(values->of[id], result.words, node->width);
}
