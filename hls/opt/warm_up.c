#include "opt/warm_up.h"

#include "analysis/induction.h"
#include "opt/build_linear.h"

bool loop_can_warm_up(const LoopForest *forest, const Loop *loop) {
  if (!loop_is_simple(loop) ||
      forest->innermost[loop_preheader(forest->graph, loop)] != loop->parent)
    return false;
  FOR_EACH (exit, loop->exits)
    if (graph_node(forest->graph, *exit)->block !=
        graph_node(forest->graph, loop->back_edges.items[0])->block)
      return false;
  return true;
}

static void set_operand(Graph *graph, NodeId node, uint32_t index, NodeId value) {
  graph_node(graph, node)->operands[index] = value;
}

static void guard(Builder *builder, NodeId effect, NodeId is_warm) {
  builder->block = graph_node(builder->graph, effect)->block;
  set_operand(builder->graph, effect, PREDICATE,
              build_and(builder, is_warm, node_operand(builder->graph, effect, PREDICATE)));
}

static void guard_effects(Builder *builder, const Loop *loop, NodeId is_warm) {
  const Graph *graph = builder->graph;
  FOR_EACH (block, loop->blocks)
    FOR_EACH (node, graph_block(graph, *block)->nodes)
      if (node_kind(graph, *node) == KIND_EFFECT)
        guard(builder, *node, is_warm);
  FOR_EACH (exit, loop->exits)
    guard(builder, *exit, is_warm);
}

// A counter starts earlier, and any other parameter waits.
static void hold_back(Builder *builder, const Loop *loop, uint32_t position, uint32_t iterations,
                      NodeId is_warm) {
  Graph *graph = builder->graph;
  uint64_t step = (uint64_t)induction_step(graph, loop, position);
  NodeId edge = step ? loop->entries.items[0] : loop->back_edges.items[0];
  NodeId value = node_operand(graph, edge, FIRST_ARGUMENT + position);
  builder->block = graph_node(graph, edge)->block;
  set_operand(graph, edge, FIRST_ARGUMENT + position,
              step ? build_immediate(builder, OP_ADD, value, (int64_t)(-step * iterations))
                   : build_select(builder, is_warm, value,
                                  graph_block(graph, loop->header)->parameters.items[position]));
}

NodeId warm_up(Graph *graph, const Loop *loop, uint32_t iterations) {
  Builder builder = {graph, loop->header, graph_block(graph, loop->header)->location};
  uint32_t count = graph_block(graph, loop->header)->parameters.count;
  NodeId counter = add_counter(graph, loop, 1), again = loop->back_edges.items[0];
  NodeId is_cold = build_immediate(&builder, OP_LESS, counter, iterations);
  NodeId is_warm = build_not(&builder, is_cold);
  for (uint32_t position = 0; position < count; position++)
    hold_back(&builder, loop, position, iterations, is_warm);
  guard_effects(&builder, loop, is_warm);
  builder.block = graph_node(graph, again)->block;
  set_operand(graph, again, PREDICATE,
              build_or(&builder, is_cold, node_operand(graph, again, PREDICATE)));
  LoopFacts *facts = loop_facts(graph, loop);
  facts->trip_count += facts->trip_count ? iterations : 0;
  facts->trip_bound += facts->trip_bound ? iterations : 0;
  facts->likely_trips += iterations;
  return counter;
}
