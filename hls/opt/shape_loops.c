// Gives each loop one way in and one way round, each from a block of its own level. Other passes
// put code there.
#include "analysis/traffic.h"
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
  NodeId jump = build_jump(&builder, header, build_bit(&builder, true), parameters);
  graph_node(graph, jump)->traffic = exits_traffic(graph, edges);
  FOR_EACH (edge, edges)
    graph_node(graph, *edge)->attribute = builder.block;
  return true;
}

// LLVM makes a nest of a loop that has several ways round. The outer header then only hands its
// parameters on. A loop with none inside stays apart, since it can be a pipeline.
static bool only_hands_on(const Graph *graph, const LoopForest *forest, const Loop *outer) {
  const Block *header = graph_block(graph, outer->header);
  if (header->nodes.count || header->exits.count != 1 || header->loop.identity)
    return false;
  const Loop *inner = forest->innermost[graph_node(graph, header->exits.items[0])->attribute];
  if (inner == outer || !inner->children.count || inner->entries.count != 1)
    return false;
  NodeVector arguments = exit_arguments(graph, header->exits.items[0]);
  FOR_EACH (argument, arguments)
    if (graph_node(graph, *argument)->block != outer->header)
      return false;
  return arguments.count;
}

// The inner loop's ways round go to the outer header, which takes over its parameters.
static void join_nest(Optimizer *optimizer, const LoopForest *forest, const Loop *outer) {
  Graph *graph = optimizer->graph;
  NodeId entry = graph_block(graph, outer->header)->exits.items[0];
  const Loop *inner = forest->innermost[graph_node(graph, entry)->attribute];
  NodeVector own = graph_block(graph, outer->header)->parameters;
  NodeVector handed = exit_arguments(graph, entry);
  Map positions = {0};
  for (uint32_t position = 0; position < own.count; position++)
    *map_slot(optimizer->scratch, &positions, own.items[position]) = position;
  FOR_EACH (edge, forest->incoming[outer->header])
    FOR_EACH (value, handed)
      graph_add_argument(graph, *edge,
                         node_operand(graph, *edge, FIRST_ARGUMENT + map_get(&positions, *value)));
  FOR_EACH (edge, inner->back_edges) {
    NodeVector next = exit_arguments(graph, *edge);
    retarget_jump(graph, *edge, outer->header, own);
    FOR_EACH (value, next)
      graph_add_argument(graph, *edge, *value);
  }
  loop_facts(graph, outer)->law = NULL;
  loop_facts(graph, outer)->is_foreseen &= loop_facts(graph, inner)->is_foreseen;
  retarget_jump(graph, entry, inner->header,
                copy_parameters(&(Builder){.graph = graph}, outer->header, inner->header));
}

// A loop that has just taken in another is changed, so its inner one waits for the next round.
bool join_false_nests(Optimizer *optimizer) {
  Graph *graph = optimizer->graph;
  if (graph->is_verbatim)
    return false;
  LoopForest forest = loops_find(optimizer->scratch, graph);
  bool *is_changed = NEW_ARRAY(optimizer->scratch, bool, graph->blocks.count), changed = false;
  FOR_EACH (each, forest.loops) {
    const Loop *loop = *each;
    if ((!loop->parent || !is_changed[loop->parent->header]) &&
        only_hands_on(graph, &forest, loop)) {
      join_nest(optimizer, &forest, loop);
      changed = is_changed[loop->header] = true;
    }
  }
  return changed;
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
