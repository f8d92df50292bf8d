// If-conversion lays arms end to end. A load moves up past the stores of other arms, so that loads
// of one word come together, and so do the stores that can share a port.
#include "analysis/predicates.h"
#include "opt/passes.h"
#include "support/number.h"

enum { FARTHEST_LIFT = 80 }; // in stores

typedef struct {
  Graph *graph;
  Arena *arena;
  // A store's place in its block, from one. For any other node, the first place before which it
  // can stand, given the loads that it is made from.
  uint32_t *places;
  NodeVector *stores; // so far in the block, for each memory
  NodeVector *lifted; // for each store, the loads that now come just before it
} Lifter;

// The earliest store that the load can come before, or NO_NODE.
static NodeId find_landing(const Lifter *lifter, NodeId load) {
  const Graph *graph = lifter->graph;
  NodeVector stores = lifter->stores[graph_node(graph, load)->attribute];
  NodeId landing = NO_NODE;
  uint32_t passed = 0;
  FOR_EACH_REVERSE (store, stores) {
    if (passed++ == FARTHEST_LIFT || lifter->places[*store] < lifter->places[load] ||
        !predicates_exclude(graph, node_operand(graph, *store, PREDICATE),
                            node_operand(graph, load, PREDICATE)))
      break;
    landing = *store;
  }
  return landing;
}

static bool plan_lifts(Lifter *lifter, BlockId block, NodeVector *staying) {
  const Graph *graph = lifter->graph;
  uint32_t position = 0;
  FOR_EACH (id, graph_block(graph, block)->nodes) {
    const Node *node = graph_node(graph, *id);
    uint32_t *place = &lifter->places[*id];
    position++;
    for (uint32_t index = 0; index < node->operand_count; index++)
      if (graph_node(graph, node->operands[index])->block == block)
        *place = MAX(*place, lifter->places[node->operands[index]]);
    NodeId landing = node->opcode == OP_LOAD ? find_landing(lifter, *id) : NO_NODE;
    if (node_is_access(graph, *id))
      *place = landing ? lifter->places[landing] : position;
    if (node->opcode == OP_STORE && !node_is_volatile(graph, *id))
      PUSH(lifter->arena, &lifter->stores[node->attribute], *id);
    PUSH(lifter->arena, landing ? &lifter->lifted[landing] : staying, *id);
  }
  return staying->count < position;
}

bool lift_loads(Optimizer *optimizer) {
  Graph *graph = optimizer->graph;
  Arena *arena = optimizer->scratch;
  Lifter lifter = {graph, arena, NEW_ARRAY(arena, uint32_t, graph->nodes.count),
                   NEW_ARRAY(arena, NodeVector, graph->memories.count),
                   NEW_ARRAY(arena, NodeVector, graph->nodes.count)};
  bool changed = false;
  for (BlockId block = 0; block < graph->blocks.count; block++) {
    NodeVector staying = {0}, *nodes = &graph_block(graph, block)->nodes;
    changed |= plan_lifts(&lifter, block, &staying);
    nodes->count = 0;
    FOR_EACH (id, staying) {
      FOR_EACH (load, lifter.lifted[*id])
        nodes->items[nodes->count++] = *load;
      nodes->items[nodes->count++] = *id;
      if (node_opcode(graph, *id) == OP_STORE)
        lifter.stores[graph_node(graph, *id)->attribute].count = 0;
    }
  }
  return changed;
}
