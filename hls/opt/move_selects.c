// A select around an adder takes LUTs of its own, while logic before an adder shares the adder's.
// So c ? a + b : a becomes a + (c ? b : 0), and a + (c ? -b : b) becomes a + (b ^ c) + c.
#include "analysis/uses.h"
#include "ir/compose.h"
#include "opt/passes.h"

static bool is_negation_of(const Graph *graph, NodeId negation, NodeId value) {
  return node_opcode(graph, negation) == OP_SUBTRACT &&
         node_is_value(graph, node_operand(graph, negation, 0), 0) &&
         node_operand(graph, negation, 1) == value;
}

// The condition under which a select takes its operand `side`.
static NodeId takes_side(Rewriter *rewriter, NodeId select, uint32_t side) {
  NodeId condition = rewriter_operand(rewriter, select, 0);
  return side == 1 ? condition : build_not(&rewriter->builder, condition);
}

// Which operand of a select is the negation of the other; zero if neither.
static uint32_t negated_side(const Graph *graph, NodeId select) {
  for (uint32_t side = 1; side <= 2 && node_opcode(graph, select) == OP_SELECT; side++)
    if (is_negation_of(graph, node_operand(graph, select, side),
                       node_operand(graph, select, 3 - side)))
      return side;
  return 0;
}

// A value that a register would simply keep is left to that register's enable.
static NodeId optional_step(Rewriter *rewriter, NodeId old, uint32_t side) {
  const Uses *uses = rewriter->context;
  const Graph *graph = rewriter->from;
  Builder *builder = &rewriter->builder;
  NodeId stepped = node_operand(graph, old, side), plain = node_operand(graph, old, 3 - side);
  const Node *step = graph_node(graph, stepped);
  if ((step->opcode != OP_ADD && step->opcode != OP_SUBTRACT && step->opcode != OP_XOR) ||
      !only_user(uses, stepped) || node_opcode(graph, plain) == OP_PARAMETER)
    return NO_NODE;
  uint32_t other = step->operands[0] == plain;
  if (!other && (step->operands[1] != plain || step->opcode == OP_SUBTRACT))
    return NO_NODE;
  NodeId happens = takes_side(rewriter, old, side), zero = build_constant(builder, step->width, 0);
  NodeId amount = build_select(builder, happens, rewriter_operand(rewriter, stepped, other), zero);
  return build_binary(builder, step->opcode, rewriter_value(rewriter, plain), amount);
}

// c ? a + x : a + y
static NodeId two_sums(Rewriter *rewriter, NodeId old) {
  const Uses *uses = rewriter->context;
  const Graph *graph = rewriter->from;
  NodeId first = node_operand(graph, old, 1), second = node_operand(graph, old, 2);
  Opcode opcode = node_opcode(graph, first);
  if ((opcode != OP_ADD && opcode != OP_SUBTRACT) || node_opcode(graph, second) != opcode ||
      !only_user(uses, first) || !only_user(uses, second))
    return NO_NODE;
  for (uint32_t pairing = 0; pairing < (opcode == OP_ADD ? 4U : 1U); pairing++) {
    uint32_t one = pairing & 1, other = pairing >> 1;
    if (node_operand(graph, first, one) != node_operand(graph, second, other))
      continue;
    NodeId condition = rewriter_operand(rewriter, old, 0),
           if_set = rewriter_operand(rewriter, first, 1 - one);
    NodeId amount = build_select(&rewriter->builder, condition, if_set,
                                 rewriter_operand(rewriter, second, 1 - other));
    return build_binary(&rewriter->builder, opcode, rewriter_operand(rewriter, first, one), amount);
  }
  return NO_NODE;
}

static NodeId select_of_sums(Rewriter *rewriter, NodeId old) {
  const Uses *uses = rewriter->context;
  const Graph *graph = rewriter->from;
  for (uint32_t side = 1; side <= 2; side++) {
    NodeId optional = optional_step(rewriter, old, side);
    if (optional)
      return optional;
    NodeId difference = node_operand(graph, old, side), sum = node_operand(graph, old, 3 - side);
    if (node_opcode(graph, difference) != OP_SUBTRACT || node_opcode(graph, sum) != OP_ADD ||
        !only_user(uses, difference) || !only_user(uses, sum))
      continue;
    const NodeId *parts = graph_node(graph, difference)->operands,
                 *addends = graph_node(graph, sum)->operands;
    if ((parts[0] == addends[0] && parts[1] == addends[1]) ||
        (parts[0] == addends[1] && parts[1] == addends[0])) {
      NodeId subtracts = takes_side(rewriter, old, side), base = rewriter_value(rewriter, parts[0]);
      return build_sum_or_difference(&rewriter->builder, base, subtracts,
                                     rewriter_value(rewriter, parts[1]));
    }
  }
  return two_sums(rewriter, old);
}

static NodeId conditional_sum(Rewriter *rewriter, NodeId old) {
  const Graph *graph = rewriter->from;
  const Node *node = graph_node(graph, old);
  if (node->width >= MAXIMUM_WIDTH)
    return NO_NODE;
  if (node->opcode == OP_SELECT)
    return select_of_sums(rewriter, old);
  for (uint32_t index = node->opcode == OP_SUBTRACT;
       index < 2 && (node->opcode == OP_ADD || node->opcode == OP_SUBTRACT); index++) {
    NodeId select = node->operands[index];
    uint32_t side = negated_side(graph, select);
    if (!side)
      continue;
    NodeId subtracts = takes_side(rewriter, select, node->opcode == OP_ADD ? side : 3 - side);
    NodeId base = rewriter_operand(rewriter, old, 1 - index);
    return build_sum_or_difference(&rewriter->builder, base, subtracts,
                                   rewriter_operand(rewriter, select, 3 - side));
  }
  return NO_NODE;
}

static NodeId move_select(Rewriter *rewriter, NodeId old) {
  NodeId sum = conditional_sum(rewriter, old);
  return sum ? sum : rewrite_unchanged(rewriter, old);
}

bool move_selects(Optimizer *optimizer) {
  FOR_EACH (node, optimizer->graph->nodes)
    if (node->opcode == OP_SELECT) {
      Uses uses = uses_find(optimizer->scratch, optimizer->graph);
      optimizer_rewrite(optimizer, move_select, &uses);
      break;
    }
  return false;
}
