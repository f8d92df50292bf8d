#include "analysis/governed.h"
#include "opt/lower.h"

static NodeId lower_node(Rewriter *rewriter, NodeId old) {
  Lowering *lowering = rewriter->context;
  const Node *node = graph_node(rewriter->from, old);
  if (!opcode_is_multiply(node->opcode) && !opcode_is_divide(node->opcode))
    return rewrite_unchanged(rewriter, old);
  NodeId left = rewriter_operand(rewriter, old, 0), right = rewriter_operand(rewriter, old, 1);
  if (opcode_is_divide(node->opcode))
    return lower_division(&rewriter->builder, lowering, node->opcode, left, right);
  const Directive *binding = binding_of(rewriter->from, old);
  Lowering bound = {.target = lowering->target};
  if (binding && directive_says(binding, KEY_IMPLEMENTATION, "fabric")) {
    bound.spills = true;
    lowering = &bound;
  } else if (binding && (directive_says(binding, KEY_IMPLEMENTATION, "dsp") ||
                         directive_has(binding, KEY_LATENCY))) {
    bound.keeps_multipliers = true;
    lowering = &bound;
  }
  return lower_product(&rewriter->builder, lowering, node->width, left, right,
                       opcode_is_signed(node->opcode));
}

// In a graph that is kept as drawn, only the parts of a division are simplified.
static NodeId lower_only_division(Rewriter *rewriter, NodeId old) {
  if (!opcode_is_divide(node_opcode(rewriter->from, old)))
    return rewrite_unchanged(rewriter, old);
  rewriter->builder.graph->is_verbatim = false;
  NodeId result = lower_node(rewriter, old);
  rewriter->builder.graph->is_verbatim = true;
  return result;
}

bool lower_operations(Optimizer *optimizer) {
  if (optimizer->target->library->is_stepwise)
    return false;
  Lowering lowering = {optimizer->target, optimizer->plan->spills_products,
                       optimizer->target->room.dsp, false};
  optimizer_rewrite(optimizer, optimizer->graph->is_verbatim ? lower_only_division : lower_node,
                    &lowering);
  return false;
}
