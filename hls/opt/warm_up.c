#include "opt/warm_up.h"

#include "analysis/induction.h"
#include "opt/build_linear.h"

bool loop_can_warm_up(const LoopForest *forest, const Loop *loop) {
  return loop_has_preheader(forest, loop) && loop_leaves_at_latch(forest->graph, loop);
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

static void hold(Builder *builder, const Loop *loop, uint32_t position, NodeId is_warm) {
  Graph *graph = builder->graph;
  NodeId parameter = graph_block(graph, loop->header)->parameters.items[position];
  builder->block = loop_latch(graph, loop);
  set_operand(graph, loop->back_edges.items[0], FIRST_ARGUMENT + position,
              build_select(builder, is_warm, loop_next_value(graph, loop, position), parameter));
}

void idle_while(Graph *graph, const Loop *loop, NodeId is_cold, uint32_t running) {
  Builder builder = {graph, loop->header, graph_block(graph, loop->header)->location};
  NodeId is_warm = build_not(&builder, is_cold), again = loop->back_edges.items[0];
  for (uint32_t position = 0; position < graph_block(graph, loop->header)->parameters.count;
       position++)
    if (running == ALL_COUNTERS ? !induction_step(graph, loop, position) : position != running)
      hold(&builder, loop, position, is_warm);
  guard_effects(&builder, loop, is_warm);
  builder.block = graph_node(graph, again)->block;
  set_operand(graph, again, PREDICATE,
              build_or(&builder, is_cold, node_operand(graph, again, PREDICATE)));
}

NodeId warm_up(Graph *graph, const Loop *loop, uint32_t iterations) {
  Builder builder = {graph, loop_preheader(graph, loop),
                     graph_block(graph, loop->header)->location};
  for (uint32_t position = 0; position < graph_block(graph, loop->header)->parameters.count;
       position++) {
    uint64_t step = (uint64_t)induction_step(graph, loop, position);
    set_operand(graph, loop->entries.items[0], FIRST_ARGUMENT + position,
                build_immediate(&builder, OP_ADD, loop_first_value(graph, loop, position),
                                (int64_t)(-step * iterations)));
  }
  NodeId counter = add_counter(graph, loop, 1);
  builder.block = loop->header;
  idle_while(graph, loop, build_immediate(&builder, OP_LESS, counter, iterations), ALL_COUNTERS);
  LoopFacts *facts = loop_facts(graph, loop);
  facts->trip_count += facts->trip_count ? iterations : 0;
  facts->trip_bound += facts->trip_bound ? iterations : 0;
  facts->likely_trips += iterations;
  facts->law = NULL;
  graph_node(graph, loop->back_edges.items[0])->traffic = 0;
  return counter;
}
