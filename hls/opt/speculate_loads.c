// Reading a RAM is harmless, so a load need not wait for its predicate. It keeps one that saves it
// from waiting for a store on another path.
#include "analysis/predicates.h"
#include "opt/passes.h"

static bool avoids(const Graph *graph, NodeId load, NodeId store) {
  return store && graph_node(graph, store)->block == graph_node(graph, load)->block &&
         predicates_exclude(graph, node_operand(graph, load, PREDICATE),
                            node_operand(graph, store, PREDICATE));
}

bool speculate_loads(Optimizer *optimizer) {
  Graph *graph = optimizer->graph;
  NodeId always = build_bit(&(Builder){graph, NO_BLOCK, NOWHERE}, true);
  NodeId *last_stores = NEW_ARRAY(optimizer->scratch, NodeId, graph->memories.count);
  bool changed = false;
  FOR_EACH (block, graph->blocks)
    FOR_EACH (id, block->nodes) {
      Node *node = graph_node(graph, *id);
      if (node->opcode == OP_STORE)
        last_stores[node->attribute] = *id;
      if (node->opcode == OP_LOAD &&
          memory_allows_speculation(graph_memory(graph, node->attribute)) &&
          !avoids(graph, *id, last_stores[node->attribute])) {
        changed |= node->operands[PREDICATE] != always;
        node->operands[PREDICATE] = always;
      }
    }
  return changed;
}
