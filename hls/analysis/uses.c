#include "analysis/uses.h"

// Counts each use at `first[value]`, or, once that is the end of the value's range, records it.
static void visit(Uses *uses, const Graph *graph, NodeVector nodes) {
  FOR_EACH_REVERSE (user, nodes) {
    const Node *node = graph_node(graph, *user);
    for (uint32_t index = 0; index < node->operand_count; index++)
      if (uses->users)
        uses->users[--uses->first[node->operands[index]]] = *user;
      else
        uses->first[node->operands[index]]++;
  }
}

static void visit_all(Uses *uses, const Graph *graph) {
  FOR_EACH_REVERSE (block, graph->blocks) {
    visit(uses, graph, block->exits);
    visit(uses, graph, block->nodes);
  }
}

Uses uses_find(Arena *arena, const Graph *graph) {
  Uses uses = {.first = NEW_ARRAY(arena, uint32_t, graph->nodes.count + 1)};
  visit_all(&uses, graph);
  for (NodeId id = 1; id <= graph->nodes.count; id++)
    uses.first[id] += uses.first[id - 1];
  uses.users = NEW_ARRAY(arena, NodeId, uses.first[graph->nodes.count]);
  visit_all(&uses, graph);
  return uses;
}

bool is_used_elsewhere(const Graph *graph, const Uses *uses, NodeId value) {
  NodeVector users = users_of(uses, value);
  FOR_EACH (user, users)
    if (graph_node(graph, *user)->block != graph_node(graph, value)->block)
      return true;
  return false;
}
