#include "analysis/predicates.h"

static Literal operand_literal(const Graph *graph, Literal literal, uint32_t index) {
  return (Literal){node_operand(graph, literal.node, index), literal.is_set};
}

static bool is_conjunction(const Graph *graph, Literal literal) {
  return node_opcode(graph, literal.node) == (literal.is_set ? OP_AND : OP_OR);
}

static bool is_disjunction(const Graph *graph, Literal literal) {
  return node_opcode(graph, literal.node) == (literal.is_set ? OP_OR : OP_AND);
}

// Breadth first, so that a long path predicate keeps its latest conditions.
Literals condition_literals(const Graph *graph, NodeId condition, bool is_set) {
  Literal queue[2 * MOST_LITERALS + 1];
  queue[0] = (Literal){condition, is_set};
  uint32_t next = 0, end = 1;
  Literals literals;
  literals.count = 0;
  while (next < end && literals.count < MOST_LITERALS) {
    Literal literal = queue[next++];
    if (node_opcode(graph, literal.node) == OP_NOT)
      literal = (Literal){node_operand(graph, literal.node, 0), !literal.is_set};
    if (is_conjunction(graph, literal) && end + 2 <= COUNT_OF(queue)) {
      queue[end++] = operand_literal(graph, literal, 0);
      queue[end++] = operand_literal(graph, literal, 1);
    } else {
      literals.items[literals.count++] = literal;
    }
  }
  return literals;
}

static bool literals_clash(const Graph *graph, Literal first, Literal second) {
  if (first.node == second.node)
    return first.is_set != second.is_set;
  return first.is_set && second.is_set && node_is_case(graph, first.node) &&
         node_is_case(graph, second.node) &&
         node_operand(graph, first.node, 0) == node_operand(graph, second.node, 0) &&
         node_operand(graph, first.node, 1) != node_operand(graph, second.node, 1);
}

// The cases that may yet be tried: in all, and before the next is refuted.
typedef struct {
  uint32_t total, patience;
} Effort;

enum { TOTAL_EFFORT = 160, PATIENCE = 10 }; // enough for a case of a switch against 80 others

// Each choice of an `or` is a case to refute.
static bool refutes(const Graph *graph, Literal first, Literal second, Effort *effort) {
  if (first.node == second.node && first.is_set != second.is_set)
    return true;
  if (!effort->total || !effort->patience)
    return false;
  *effort = (Effort){effort->total - 1, effort->patience - 1};
  Literals sides[] = {condition_literals(graph, first.node, first.is_set),
                      condition_literals(graph, second.node, second.is_set)};
  FOR_EACH (one, sides[0])
    FOR_EACH (other, sides[1])
      if (literals_clash(graph, *one, *other)) {
        effort->patience = PATIENCE;
        return true;
      }
  for (uint32_t side = 0; side < 2; side++)
    FOR_EACH (literal, sides[side]) {
      Literal opposite = side ? first : second;
      if (node_is_value(graph, literal->node, !literal->is_set) ||
          (is_disjunction(graph, *literal) &&
           refutes(graph, operand_literal(graph, *literal, 0), opposite, effort) &&
           refutes(graph, operand_literal(graph, *literal, 1), opposite, effort)))
        return true;
    }
  return false;
}

bool predicates_exclude(const Graph *graph, NodeId first, NodeId second) {
  if (node_is_value(graph, first, 1) || node_is_value(graph, second, 1))
    return false;
  Effort effort = {TOTAL_EFFORT, PATIENCE};
  return refutes(graph, (Literal){first, true}, (Literal){second, true}, &effort);
}

bool predicate_implies(const Graph *graph, NodeId first, NodeId second) {
  Effort effort = {TOTAL_EFFORT, PATIENCE};
  return node_is_value(graph, second, 1) ||
         refutes(graph, (Literal){first, true}, (Literal){second, false}, &effort);
}
