#include "analysis/usual_way.h"

#include "analysis/traffic.h"

enum { MOST_COPIED_NODES = 400, LEAST_TRIPS = 4 };

NodeId usual_exit(const LoopForest *forest, const Loop *loop, BlockId block) {
  const Graph *graph = forest->graph;
  NodeId usual = NO_NODE;
  FOR_EACH (exit, graph_block(graph, block)->exits)
    if (loop_contains(forest, loop, graph_node(graph, *exit)->attribute) &&
        (!usual || graph_node(graph, *exit)->traffic > graph_node(graph, usual)->traffic))
      usual = *exit;
  return usual;
}

static double staying_traffic(const LoopForest *forest, const Loop *loop, BlockId block) {
  double traffic = 0;
  FOR_EACH (exit, graph_block(forest->graph, block)->exits)
    if (loop_contains(forest, loop, graph_node(forest->graph, *exit)->attribute))
      traffic += graph_node(forest->graph, *exit)->traffic;
  return traffic;
}

static bool has_usual_way(const LoopForest *forest, const Loop *loop) {
  const Graph *graph = forest->graph;
  double share = 1;
  uint32_t nodes = 0;
  for (BlockId block = loop->header;;) {
    NodeId exit = usual_exit(forest, loop, block);
    share *= graph_node(graph, exit)->traffic / staying_traffic(forest, loop, block);
    block = graph_node(graph, exit)->attribute;
    if (block == loop->header)
      return share >= USUAL_SHARE && nodes <= MOST_COPIED_NODES;
    if (forest->innermost[block] != loop || exit_retreats(forest, exit))
      return false;
    nodes += graph_block(graph, block)->nodes.count;
  }
}

// A pragma about a loop is about that loop as written.
bool loop_has_rare_arms(const LoopForest *forest, const Loop *loop) {
  const LoopFacts *facts = loop_facts(forest->graph, loop);
  return graph_has_traffic(forest->graph) && loop_is_simple(loop) && !loop_is_single(loop) &&
         !facts->wishes && facts->likely_trips >= LEAST_TRIPS && has_usual_way(forest, loop);
}
