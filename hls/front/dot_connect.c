// Gives each edge its part, and each value that would else be lost a way out. A graph with inputs
// must say all this itself; a bare graph gives only precedence, so the rest is filled in.
#include "front/dot_graph.h"

const DotEdge *dot_operand(const DotNode *node, uint32_t operand) {
  FOR_EACH (edge, node->inputs)
    if (edge->operand == operand)
      return edge;
  return NULL;
}

static const char *plural(uint32_t count) { return count == 1 ? "" : "s"; }

static void check_numbered_edge(const DotNode *node, const DotEdge *edge) {
  uint32_t count = node->label->operand_count;
  if (edge->operand >= count)
    fail_at(edge->location, "'%s' has no operand %u\n%s takes %u operand%s, counted from 0",
            node->name, edge->operand, node->label->spellings[0], count, plural(count));
  if (dot_operand(node, edge->operand) != edge)
    fail_at(edge->location, "two edges give operand %u of '%s'\ngive each a number of its own",
            edge->operand, node->name);
}

static void check_extra_edge(const DotGraph *dot, const DotNode *node, const DotEdge *edge) {
  const DotLabel *label = node->label;
  if (label->form == FORM_INPUT || label->form == FORM_CONSTANT)
    fail_at(edge->location, "an edge enters %s '%s'\nedges run from a value to its use",
            label->spellings[0], node->name);
  if (!dot->is_bare)
    fail_at(edge->location,
            "'%s' has %u edges, but %s takes %u operand%s\ncombine the values in further nodes",
            node->name, node->inputs.count, label->spellings[0], label->operand_count,
            plural(label->operand_count));
}

static void assign_operands(const DotGraph *dot, DotNode *node) {
  FOR_EACH (edge, node->inputs)
    if (edge->operand != NO_OPERAND)
      check_numbered_edge(node, edge);
  uint32_t operand = 0, unnumbered = 0;
  FOR_EACH (edge, node->inputs) {
    if (edge->operand != NO_OPERAND)
      continue;
    unnumbered++;
    while (operand < node->label->operand_count && dot_operand(node, operand))
      operand++;
    if (operand < node->label->operand_count)
      edge->operand = operand;
    else
      check_extra_edge(dot, node, edge);
  }
  if (!dot->is_bare && unnumbered > 1 && node->has_shuffled_group &&
      !dot_label_commutes(node->label))
    fail_at(node->location,
            "a group in braces does not order the operands of '%s'\nwrite one edge for each",
            node->name);
}

static void check_node(const DotGraph *dot, const DotNode *node) {
  const DotLabel *label = node->label;
  if (!dot->is_bare && (label->form == FORM_LOAD || label->form == FORM_STORE))
    fail_at(node->location,
            "'%s' is a %s, which only a bare graph may have\n"
            "a graph with input nodes has no memory; use input and output nodes",
            node->name, label->spellings[0]);
  for (uint32_t operand = 0; !dot->is_bare && operand < label->operand_count; operand++)
    if (!dot_operand(node, operand))
      fail_at(node->location,
              "operand %u of '%s' is missing\n%s takes %u operand%s, each by an edge of its own",
              operand, node->name, label->spellings[0], label->operand_count,
              plural(label->operand_count));
  const DotEdge *condition = label->form == FORM_SELECTION ? dot_operand(node, 0) : NULL;
  if (condition && dot->nodes.items[condition->tail].type.width != 1)
    fail_at(condition->location,
            "the condition of '%s' is wider than one bit\n"
            "operand 0 must be a comparison or have width_bits=1",
            node->name);
}

typedef struct {
  DotGraph *dot;
  bool *is_live; // some output depends on the node's value
  IndexVector pending;
} Liveness;

static void export_node(Liveness *liveness, uint32_t index) {
  DotGraph *dot = liveness->dot;
  dot->nodes.items[index].is_exported = liveness->is_live[index] = true;
  PUSH(dot->arena, &liveness->pending, index);
  while (liveness->pending.count) {
    const DotNode *node = &dot->nodes.items[POP(&liveness->pending)];
    FOR_EACH (edge, node->inputs)
      if (edge->operand != NO_OPERAND && !liveness->is_live[edge->tail]) {
        liveness->is_live[edge->tail] = true;
        PUSH(dot->arena, &liveness->pending, edge->tail);
      }
  }
}

static bool is_dead_operation(const Liveness *liveness, uint32_t index) {
  DotForm form = liveness->dot->nodes.items[index].label->form;
  return !liveness->is_live[index] && form != FORM_INPUT && form != FORM_CONSTANT;
}

// Sinks go first, so that only one node of a recurrence that feeds nothing else is exported.
static void export_dead_nodes(Liveness *liveness) {
  DotGraph *dot = liveness->dot;
  bool *is_used = NEW_ARRAY(dot->arena, bool, dot->nodes.count);
  FOR_EACH (node, dot->nodes)
    FOR_EACH (edge, node->inputs)
      is_used[edge->tail] |= edge->operand != NO_OPERAND;
  FOR_EACH (index, dot->order)
    if (!is_used[*index] && is_dead_operation(liveness, *index))
      export_node(liveness, *index);
  FOR_EACH_REVERSE (index, dot->order)
    if (is_dead_operation(liveness, *index))
      export_node(liveness, *index);
}

static void warn_of_dead_node(const Liveness *liveness) {
  FOR_EACH_REVERSE (index, liveness->dot->order)
    if (is_dead_operation(liveness, *index)) {
      const DotNode *node = &liveness->dot->nodes.items[*index];
      warn_at(node->location, "no output depends on '%s'\nconnect it to an output node",
              node->name);
      return;
    }
}

static void choose_outputs(DotGraph *dot) {
  Liveness liveness = {dot, .is_live = NEW_ARRAY(dot->arena, bool, dot->nodes.count)};
  for (uint32_t index = 0; index < dot->nodes.count; index++) {
    DotForm form = dot->nodes.items[index].label->form;
    if (form == FORM_OUTPUT || form == FORM_STORE)
      export_node(&liveness, index);
  }
  if (dot->is_bare)
    export_dead_nodes(&liveness);
  bool has_output = false;
  FOR_EACH (node, dot->nodes)
    has_output |= node->is_exported;
  if (!has_output)
    fail_at(dot->nodes.items[LAST(dot->order)].location,
            "the graph has no output\nadd a node with [label=output], and an edge to it");
  warn_of_dead_node(&liveness);
}

void dot_connect(DotGraph *dot) {
  FOR_EACH (node, dot->nodes) {
    assign_operands(dot, node);
    check_node(dot, node);
  }
  choose_outputs(dot);
}
