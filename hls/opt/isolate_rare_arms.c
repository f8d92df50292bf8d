// A loop of several blocks is no pipeline. Where nearly every iteration takes the same way through
// them, the blocks of that way are copied into the header, which then jumps to itself and can be
// one. The rare arms leave it, finish their iteration in the old blocks, and enter it again.
#include "analysis/traffic.h"
#include "analysis/uses.h"
#include "analysis/usual_way.h"
#include "opt/edit.h"
#include "opt/passes.h"

enum { MOST_HANDED_ON = 20000 };

static NodeVector values_used_elsewhere(Arena *arena, const Graph *graph, BlockId block) {
  Uses uses = uses_find(arena, graph);
  NodeVector found = {0};
  NodeVector parts[] = {graph_block(graph, block)->parameters, graph_block(graph, block)->nodes};
  for (size_t part = 0; part < COUNT_OF(parts); part++)
    FOR_EACH (value, parts[part])
      if (is_used_elsewhere(graph, &uses, *value))
        PUSH(arena, &found, *value);
  return found;
}

static void rename_operands(Graph *graph, NodeVector users, const NodeId *names) {
  FOR_EACH (user, users) {
    Node *node = graph_node(graph, *user);
    for (uint32_t index = 0; index < node->operand_count; index++)
      if (names[node->operands[index]])
        node->operands[index] = names[node->operands[index]];
  }
}

// Both copies of the block will make the values, so all that it dominates get them as parameters.
// Tidying removes those that are not needed.
static void hand_down(Arena *arena, const LoopForest *forest, Graph *graph, BlockId maker,
                      NodeVector values) {
  BlockVector below = {0};
  FOR_EACH (block, forest->dominators.order)
    if (*block != maker && dominates(&forest->dominators, maker, *block))
      PUSH(arena, &below, *block);
  FOR_EACH (block, below)
    FOR_EACH (edge, forest->incoming[*block])
      FOR_EACH (value, values)
        graph_add_argument(graph, *edge, *value);
  NodeId *names = NEW_ARRAY(arena, NodeId, graph->nodes.count);
  FOR_EACH (block, below) {
    FOR_EACH (value, values)
      names[*value] = add_parameter_like(graph, *block, *value);
    rename_operands(graph, graph_block(graph, *block)->nodes, names);
    rename_operands(graph, graph_block(graph, *block)->exits, names);
  }
}

// The old way round now goes to a new header, from which the usual way is entered.
static void nest(Graph *graph, const Loop *loop) {
  Block inner = *graph_block(graph, loop->header);
  Builder builder = {graph, graph_add_block(graph, inner.location), inner.location};
  build_jump(&builder, loop->header, build_bit(&builder, true),
             copy_parameters(&builder, builder.block, loop->header));
  graph_node(graph, loop->entries.items[0])->attribute = builder.block;
  graph_node(graph, loop->back_edges.items[0])->attribute = builder.block;
  LoopFacts *facts = loop_facts(graph, loop), *outer = &graph_block(graph, builder.block)->loop;
  facts->trip_count = 0;
  facts->likely_trips = 0;
  facts->law = NULL;
  *outer = *facts;
  outer->identity = 0;
  outer->holds_rare_arms = true;
}

// Copies the next block of the usual way.
static bool extend_header(Arena *arena, const LoopForest *forest, Graph *graph, const Loop *loop) {
  NodeId edge = usual_exit(forest, loop, loop->header);
  BlockId next = graph_node(graph, edge)->attribute;
  if (next == loop->header)
    return false;
  NodeVector values = values_used_elsewhere(arena, graph, next);
  if ((uint64_t)values.count * graph->blocks.count > MOST_HANDED_ON)
    return false;
  hand_down(arena, forest, graph, next, values);
  Rewriter rewriter = rewriter_begin(arena, graph);
  bool closes = loop_latch(graph, loop) == next;
  bool is_shared = forest->incoming[next].count > 1;
  rewriter_absorb_target(&rewriter, edge);
  merge_exits(arena, graph, loop->header);
  if (closes && is_shared)
    nest(graph, loop);
  return true;
}

// One block at a time.
bool isolate_rare_arms(Optimizer *optimizer) {
  Graph *graph = optimizer->graph;
  if (!graph_has_traffic(graph) || optimizer->target->keeps_branches)
    return false;
  LoopForest forest = loops_find(optimizer->scratch, graph);
  FOR_EACH_REVERSE (loop, forest.loops)
    if (!plan_for_loop(optimizer->plan, loop_facts(graph, *loop)->identity).keeps_rare_arms &&
        loop_has_rare_arms(&forest, *loop) &&
        extend_header(optimizer->scratch, &forest, graph, *loop))
      return true;
  return false;
}
