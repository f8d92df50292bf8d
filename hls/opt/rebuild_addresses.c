// Builds indices afresh from their linear forms, so that accesses share what they have in common, a
// product with a counter becomes a counter of its own, and counters start at zero, where their sums
// are often mere wiring. Loops of known length then end on an equality with one of these counters.
#include "analysis/induction.h"
#include "analysis/linear.h"
#include "opt/build_linear.h"
#include "opt/passes.h"
#include "support/number.h"

#include <stdlib.h>

typedef struct {

  Graph *graph;
  LoopForest forest;
  Linearity linearity;
  uint32_t *smallest_steps; // for each header, of the counters that indices use; or zero
} Rebuilder;

// Where a loop starts from a value, its own counter holds that already, and is best left alone.
static bool is_worth_rebuilding(const Rebuilder *rebuilder, const Linear *form, BlockId block) {
  bool has_counter = false;
  FOR_EACH (term, *form) {
    if (term->loop && !loop_facts(rebuilder->graph, term->loop)->trip_count)
      return false;
    has_counter |= term->loop != NULL;
  }
  return has_counter && linear_is_buildable(&rebuilder->forest, form, block);
}

static void rebuild(Rebuilder *rebuilder, NodeId access, const Linear *form) {
  Graph *graph = rebuilder->graph;
  Builder builder = {graph, graph_node(graph, access)->block, graph_node(graph, access)->location};
  NodeId index = build_linear(&builder, &rebuilder->forest, form);
  graph_node(graph, access)->operands[INDEX] = index;
  FOR_EACH (term, *form) {
    uint32_t *smallest = term->loop ? &rebuilder->smallest_steps[term->loop->header] : NULL;
    if (smallest && (!*smallest || term_counter_step(*term) < *smallest))
      *smallest = term_counter_step(*term);
  }
}

static void rebuild_exit_test(Rebuilder *rebuilder, const Loop *loop) {
  Graph *graph = rebuilder->graph;
  uint64_t trips = loop_facts(graph, loop)->trip_count;
  if (!trips || trips > INT32_MAX || loop->exits.count != 1 || !loop_is_simple(loop) ||
      !loop_leaves_at_latch(graph, loop))
    return;
  NodeId again = loop->back_edges.items[0], leave = loop->exits.items[0];

  // The step is odd, so the counter does not come to its last value early by wrapping.
  uint32_t step = MAX(rebuilder->smallest_steps[loop->header], 1U);
  Builder builder = {graph, graph_node(graph, again)->block, graph_node(graph, again)->location};
  NodeId is_last = build_immediate(&builder, OP_EQUAL, loop_counter(graph, loop, step),
                                   (int64_t)(step * (trips - 1)));
  NodeId is_not_last = build_not(&builder, is_last);
  graph_node(graph, leave)->operands[PREDICATE] = is_last;
  graph_node(graph, again)->operands[PREDICATE] = is_not_last;
}

// Fusion and warming up leave counters that step alike. One serves for all.
static void merge_counters(Graph *graph, const Loop *loop) {
  NodeVector parameters = graph_block(graph, loop->header)->parameters;
  for (uint32_t position = 0; position < parameters.count; position++) {
    int64_t step = induction_step(graph, loop, position);
    NodeId parameter = parameters.items[position], first = loop_first_value(graph, loop, position);
    if (step <= 0 || step > INT32_MAX || node_width(graph, parameter) != INDEX_WIDTH ||
        !node_is_value(graph, first, 0))
      continue;
    NodeId counter = loop_counter(graph, loop, (uint32_t)step);
    if (counter != parameter)
      graph_replace(graph, parameter, counter);
  }
}

bool rebuild_addresses(Optimizer *optimizer) {
  Graph *graph = optimizer->graph;
  Arena *arena = optimizer->scratch;
  Rebuilder rebuilder = {.graph = graph,
                         .forest = loops_find(arena, graph),

                         .smallest_steps = NEW_ARRAY(arena, uint32_t, graph->blocks.count)};
  rebuilder.linearity = linearity_begin(arena, &rebuilder.forest);
  FOR_EACH (block, rebuilder.forest.dominators.order)
    FOR_EACH (node, graph_block(graph, *block)->nodes)
      if (node_is_access(graph, *node) &&
          is_worth_rebuilding(&rebuilder, access_form(&rebuilder.linearity, *node), *block))
        rebuild(&rebuilder, *node, access_form(&rebuilder.linearity, *node));
  FOR_EACH (loop, rebuilder.forest.loops) {
    rebuild_exit_test(&rebuilder, *loop);
    if (loop_is_simple(*loop))
      merge_counters(graph, *loop);
  }
  return rebuilder.forest.loops.count;
}
