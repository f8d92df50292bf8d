// Reading a RAM is harmless, so a load need not wait for its predicate.
#include "opt/passes.h"

bool speculate_loads(Optimizer *optimizer) {
  Graph *graph = optimizer->graph;
  NodeId always = build_bit(&(Builder){graph, NO_BLOCK, NOWHERE}, true);
  bool changed = false;
  FOR_EACH (block, graph->blocks)
    FOR_EACH (id, block->nodes) {
      Node *node = graph_node(graph, *id);
      if (node->opcode == OP_LOAD &&
          memory_allows_speculation(graph_memory(graph, node->attribute))) {
        changed |= node->operands[PREDICATE] != always;
        node->operands[PREDICATE] = always;
      }
    }
  return changed;
}
