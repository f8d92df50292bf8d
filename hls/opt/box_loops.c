// A loop that starts at a different place each time, as in a triangular nest, would unroll to
// indices that are no constants. So it starts from the earliest place, and idles until its own.
#include "analysis/guards.h"
#include "analysis/induction.h"
#include "opt/passes.h"
#include "opt/warm_up.h"

static bool moves_an_index(Linearity *linearity, const Loop *loop) {
  const Graph *graph = linearity->forest->graph;
  FOR_EACH (node, graph_block(graph, loop->header)->nodes)
    if (node_is_access(graph, *node) && linear_stride(access_form(linearity, *node), loop))
      return true;
  return false;
}

// The second test says nothing new, but it folds once the counter is a constant.
static void box(Graph *graph, const Loop *loop, uint32_t position, CountRange starts) {
  Builder builder = {graph, loop->header, graph_block(graph, loop->header)->location};
  bool rises = induction_step(graph, loop, position) > 0;
  NodeId counter = graph_block(graph, loop->header)->parameters.items[position];
  NodeId ends[] = {
      loop_first_value(graph, loop, position),
      build_signed_constant(&builder, INDEX_WIDTH, rises ? starts.most : starts.least)};
  NodeId is_early = build_bit(&builder, true);
  for (size_t end = 0; end < COUNT_OF(ends); end++)
    is_early = build_and(&builder, is_early,
                         build_binary(&builder, OP_SIGNED_LESS, rises ? counter : ends[end],
                                      rises ? ends[end] : counter));
  NodeId start = build_signed_constant(&builder, INDEX_WIDTH, rises ? starts.least : starts.most);
  graph_node(graph, loop->entries.items[0])->operands[FIRST_ARGUMENT + position] = start;
  idle_while(graph, loop, is_early, position);
  LoopFacts *facts = loop_facts(graph, loop);
  facts->trip_bound += (uint64_t)(starts.most - starts.least);
  facts->is_boxed = true;
}

static bool box_loop(Linearity *linearity, Graph *graph, const Loop *loop) {
  const Block *body = graph_block(graph, loop->header);
  for (uint32_t position = 0; position < body->parameters.count; position++) {
    int64_t step = induction_step(graph, loop, position);
    NodeId first = loop_first_value(graph, loop, position);
    CountRange starts;
    if ((step != 1 && step != -1) || node_width(graph, first) != INDEX_WIDTH ||
        !bound_on_entry(linearity, loop, linear_form(linearity, first), &starts) ||
        starts.least == starts.most)
      continue;
    uint64_t copies = body->loop.trip_bound + (uint64_t)(starts.most - starts.least);
    uint64_t size = body->nodes.count + 2 * body->parameters.count + 16; // with the guards
    if (copies * size > MOST_UNROLLED_NODES)
      return false;
    box(graph, loop, position, starts);
    return true;
  }
  return false;
}

// One loop at a time.
bool box_loops(Optimizer *optimizer) {
  Graph *graph = optimizer->graph;
  LoopForest forest = loops_find(optimizer->scratch, graph);
  Linearity linearity = linearity_begin(optimizer->scratch, &forest);
  FOR_EACH (loop, forest.loops) {
    const LoopFacts *facts = loop_facts(graph, *loop);
    const Loop *parent = (*loop)->parent;
    if (plan_for_loop(optimizer->plan, facts->identity).unroll == UNROLL_FULLY && parent &&
        plan_for_loop(optimizer->plan, loop_facts(graph, parent)->identity).unroll !=
            UNROLL_FULLY &&
        facts->trip_bound && !facts->trip_count && !facts->is_boxed && loop_is_single(*loop) &&
        moves_an_index(&linearity, *loop) && box_loop(&linearity, graph, *loop))
      return true;
  }
  return false;
}
