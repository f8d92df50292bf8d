// Unroll-and-jam. Several iterations of an outer loop go through one copy of its inner loops side
// by side, so that what they have in common is read once and their recurrences overlap.
#include "analysis/induction.h"
#include "analysis/lanes.h"
#include "opt/build_linear.h"
#include "opt/edit.h"
#include "opt/passes.h"
#include "support/number.h"

typedef struct {
  Arena *arena;
  Graph *graph;
  const Loop *loop;
  const bool *differs;
  uint32_t lane_count;
  Rewriter *lanes;
  NodeId *guards;  // of each lane, which is off where the last round has fewer iterations
  BlockId *copies; // of the loop's blocks
} Jammer;

static void enter_lanes(const Jammer *jammer, BlockId block) {
  for (uint32_t lane = 0; lane < jammer->lane_count; lane++)
    jammer->lanes[lane].builder.block = jammer->copies[block];
}

// One for each lane, or one for all.
static void add_parameters(const Jammer *jammer, BlockId block) {
  Graph *graph = jammer->graph;
  FOR_EACH (old, graph_block(graph, block)->parameters)
    for (uint32_t lane = 0; lane < jammer->lane_count; lane++) {
      Rewriter *rewriter = &jammer->lanes[lane];
      rewriter->builder.location = graph_node(graph, *old)->location;
      bool is_own = !lane || (jammer->differs[*old] && block != jammer->loop->header);
      rewriter->copies[*old] = is_own ? build_parameter(&rewriter->builder, jammer->copies[block],
                                                        node_width(graph, *old))
                                      : jammer->lanes->copies[*old];
      graph_name_node(graph, rewriter->copies[*old], graph_node(graph, *old)->name);
    }
}

static void offset_counters(const Jammer *jammer) {
  NodeVector parameters = graph_block(jammer->graph, jammer->loop->header)->parameters;
  for (uint32_t position = 0; position < parameters.count; position++)
    for (uint32_t lane = 1; lane < jammer->lane_count; lane++) {
      NodeId *copy = &jammer->lanes[lane].copies[parameters.items[position]];
      uint64_t step = (uint64_t)induction_step(jammer->graph, jammer->loop, position);
      *copy = build_immediate(&jammer->lanes[lane].builder, OP_ADD, *copy, (int64_t)(step * lane));
    }
}

static void copy_lane(const Jammer *jammer, BlockId block, uint32_t lane) {
  Rewriter *rewriter = &jammer->lanes[lane];
  FOR_EACH (node, graph_block(jammer->graph, block)->nodes)
    rewriter->copies[*node] = lane && !jammer->differs[*node]
                                  ? jammer->lanes->copies[*node]
                                  : rewriter_copy(rewriter, *node, jammer->guards[lane]);
}

static void copy_inner_exit(const Jammer *jammer, NodeId exit) {
  BlockId target = graph_node(jammer->graph, exit)->attribute;
  NodeVector parameters = graph_block(jammer->graph, target)->parameters, arguments = {0};
  for (uint32_t position = 0; position < parameters.count; position++)
    for (uint32_t lane = 0;
         lane < (jammer->differs[parameters.items[position]] ? jammer->lane_count : 1); lane++)
      PUSH(jammer->arena, &arguments,
           rewriter_operand(&jammer->lanes[lane], exit, FIRST_ARGUMENT + position));
  jammer->lanes->builder.location = graph_node(jammer->graph, exit)->location;
  NodeId copy = build_jump(&jammer->lanes->builder, jammer->copies[target],
                           rewriter_operand(jammer->lanes, exit, PREDICATE), arguments);
  if (copy)
    graph_node(jammer->graph, copy)->traffic = graph_node(jammer->graph, exit)->traffic;
}

// Here the lanes follow one another, so each can take what the one before carries over.
static void copy_latch(const Jammer *jammer, BlockId latch) {
  const Loop *loop = jammer->loop;
  NodeVector parameters = graph_block(jammer->graph, loop->header)->parameters;
  for (uint32_t lane = 0; lane < jammer->lane_count; lane++) {
    for (uint32_t position = 0; lane && position < parameters.count; position++)
      if (!induction_step(jammer->graph, loop, position))
        jammer->lanes[lane].copies[parameters.items[position]] = rewriter_value(
            &jammer->lanes[lane - 1], loop_next_value(jammer->graph, loop, position));
    copy_lane(jammer, latch, lane);
  }
}

static void close_loop(const Jammer *jammer, NodeId round, NodeId is_last, uint32_t last_lane) {
  const Loop *loop = jammer->loop;
  Graph *graph = jammer->graph;
  Rewriter *rewriter = &jammer->lanes[jammer->lane_count - 1];
  NodeVector next = rewriter_arguments(rewriter, loop->back_edges.items[0]);
  PUSH(graph->arena, &next, build_immediate(&rewriter->builder, OP_ADD, round, 1));
  build_jump(&rewriter->builder, jammer->copies[loop->header],
             build_not(&rewriter->builder, is_last), next);
  rewriter = &jammer->lanes[last_lane];
  Node leave = *graph_node(graph, loop->exits.items[0]);
  NodeVector results = rewriter_arguments(rewriter, loop->exits.items[0]);
  build_jump(&rewriter->builder, leave.attribute, is_last, results);
  FOR_EACH (block, loop->blocks)
    rewriter_replace_block(rewriter, *block);
  graph_node(graph, loop->entries.items[0])->attribute = jammer->copies[loop->header];
  graph_add_argument(graph, loop->entries.items[0],
                     build_constant(&rewriter->builder, INDEX_WIDTH, 0));
}

static void jam(Jammer *jammer) {
  Graph *graph = jammer->graph;
  const Loop *loop = jammer->loop;
  FOR_EACH (block, loop->blocks) {
    Block old = *graph_block(graph, *block);
    jammer->copies[*block] = graph_add_block(graph, old.location);
    *graph_block(graph, jammer->copies[*block]) = block_like(&old);
    add_parameters(jammer, *block);
  }
  LoopFacts *facts = &graph_block(graph, jammer->copies[loop->header])->loop;
  uint32_t last_lane = (uint32_t)((facts->trip_count - 1) % jammer->lane_count);
  *facts = divided_facts(*facts, jammer->lane_count);
  facts->lanes = jammer->lane_count;
  enter_lanes(jammer, loop->header);
  offset_counters(jammer);
  Builder *builder = &jammer->lanes->builder;
  NodeId round = build_parameter(builder, builder->block, INDEX_WIDTH);
  NodeId is_last = build_immediate(builder, OP_EQUAL, round, (int64_t)facts->trip_count - 1);
  for (uint32_t lane = last_lane + 1; lane < jammer->lane_count; lane++)
    jammer->guards[lane] = build_not(builder, is_last);
  BlockId latch = loop_latch(graph, loop);
  FOR_EACH (block, loop->blocks) {
    if (*block == latch)
      continue;
    enter_lanes(jammer, *block);
    for (uint32_t lane = 0; lane < jammer->lane_count; lane++)
      copy_lane(jammer, *block, lane);
    FOR_EACH (exit, graph_block(graph, *block)->exits)
      copy_inner_exit(jammer, *exit);
  }
  enter_lanes(jammer, latch);
  copy_latch(jammer, latch);
  close_loop(jammer, round, is_last, last_lane);
}

// A promise about one loop says nothing of lanes that run side by side. The search weighs an
// interval that lanes would spoil, but could jam a nest away that is to be flattened.
static bool inner_loops_allow(const Graph *graph, const Loop *loop, bool is_wished) {
  FOR_EACH (block, loop->blocks) {
    const LoopWishes *wishes = loop_wishes(&graph_block(graph, *block)->loop);
    if (wishes->promises.count || directive_is_on(is_wished ? wishes->pipeline : wishes->flatten))
      return false;
  }
  return true;
}

// Jamming is the better way to unroll an outer loop, where it is possible.
static uint32_t choose_lanes(const Optimizer *optimizer, const Loop *loop) {
  const LoopFacts *facts = loop_facts(optimizer->graph, loop);
  uint32_t wished = wished_unrolling(facts);
  if (!inner_loops_allow(optimizer->graph, loop, wished))
    return 0;
  if (!wished)
    return plan_for_loop(optimizer->plan, facts->identity).lanes;
  return loop->children.count && wished < facts->trip_count ? wished : 0;
}

// One loop at a time, inner ones first.
bool jam_loops(Optimizer *optimizer) {
  Arena *arena = optimizer->scratch;
  Graph *graph = optimizer->graph;
  LoopForest forest = loops_find(arena, graph);
  Linearity linearity = linearity_begin(arena, &forest);
  FOR_EACH_REVERSE (loop, forest.loops) {
    const LoopFacts *facts = loop_facts(graph, *loop);
    uint32_t count = choose_lanes(optimizer, *loop);
    if (count < 2 || facts->lanes || count * loop_node_count(graph, *loop) > MOST_UNROLLED_NODES)
      continue;
    Jammer jammer = {arena,
                     graph,
                     *loop,
                     find_lane_values(&linearity, *loop, count),
                     count,
                     NEW_ARRAY(arena, Rewriter, count),
                     NEW_ARRAY(arena, NodeId, count),
                     NEW_ARRAY(arena, BlockId, graph->blocks.count)};
    if (!jammer.differs)
      continue;
    for (uint32_t lane = 0; lane < count; lane++)
      jammer.lanes[lane] = rewriter_begin(arena, graph);
    jam(&jammer);
    return true;
  }
  return false;
}
