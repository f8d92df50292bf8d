// Gives each loop one way in and one way round, each from a block of its own level. Other passes
// put code there.
#include "analysis/loops.h"
#include "opt/edit.h"
#include "opt/passes.h"

// Sends the edges through one new block, unless they are one edge from a block at `level`.
static bool funnel(Graph *graph, const LoopForest *forest, BlockId header, NodeVector edges,
                   const Loop *level) {
  const Node *first = graph_node(graph, edges.items[0]);
  if (edges.count == 1 && forest->innermost[first->block] == level)
    return false;
  Builder builder = {graph, graph_add_block(graph, graph_block(graph, header)->location), NOWHERE};
  NodeVector parameters = copy_parameters(&builder, builder.block, header);
  build_jump(&builder, header, build_bit(&builder, true), parameters);
  FOR_EACH (edge, edges)
    graph_node(graph, *edge)->attribute = builder.block;
  return true;
}

bool shape_loops(Optimizer *optimizer) {
  Graph *graph = optimizer->graph;
  LoopForest forest = loops_find(optimizer->scratch, graph);
  bool changed = false;
  FOR_EACH (loop, forest.loops) {
    changed |= funnel(graph, &forest, (*loop)->header, (*loop)->entries, (*loop)->parent);
    changed |= funnel(graph, &forest, (*loop)->header, (*loop)->back_edges, *loop);
  }
  return changed;
}
