// Makes one loop of two that follow one another, so that they run at the same time. The shorter is
// given idle iterations at its start, and both end together.
#include "analysis/loop_accesses.h"
#include "analysis/reordering.h"
#include "opt/edit.h"
#include "opt/passes.h"
#include "opt/warm_up.h"

typedef struct {
  const Loop *first, *second;
  BlockId between;
  NodeVector early, late; // the nodes of that block, which go before both loops or after them
} Fusion;

// Idle iterations run on any data, so no data may steer them.
static bool has_fixed_course(const LoopForest *forest, const Loop *loop) {
  FOR_EACH (child, loop->children)
    if (!has_fixed_course(forest, *child))
      return false;
  FOR_EACH (block, loop->blocks)
    if (forest->innermost[*block] == loop && graph_block(forest->graph, *block)->exits.count > 1 &&
        *block != loop_latch(forest->graph, loop))
      return false;
  return loop_is_counted(forest, loop) && loop_can_warm_up(forest, loop);
}

static const Loop *loop_before(const LoopForest *forest, const Loop *loop) {
  const Graph *graph = forest->graph;
  BlockId between = loop_preheader(graph, loop);
  if (between == ENTRY_BLOCK || forest->incoming[between].count != 1 ||
      graph_block(graph, between)->exits.count != 1)
    return NULL;
  const Loop *before =
      forest->innermost[graph_node(graph, forest->incoming[between].items[0])->block];
  return before && before->parent == loop->parent && before != forest->innermost[between] ? before
                                                                                          : NULL;
}

static bool needs_first(const LoopForest *forest, const Fusion *fusion, NodeId id,
                        const bool *is_late) {
  const Node *node = graph_node(forest->graph, id);
  for (uint32_t index = 0; index < node->operand_count; index++)
    if (is_late[node->operands[index]] ||
        loop_defines(forest, fusion->first, node->operands[index]))
      return true;
  return false;
}

static bool sort_nodes_between(Linearity *linearity, Fusion *fusion, bool *is_late) {
  const LoopForest *forest = linearity->forest;
  const Graph *graph = forest->graph;
  Arena *arena = linearity->arena;
  const NodeVector *of_first = loop_accesses(arena, forest, fusion->first),
                   *of_second = loop_accesses(arena, forest, fusion->second);
  bool *has_late_access = NEW_ARRAY(arena, bool, graph->memories.count);
  FOR_EACH (id, graph_block(graph, fusion->between)->nodes) {
    is_late[*id] = needs_first(forest, fusion, *id, is_late);
    if (node_is_access(graph, *id)) {
      MemoryId memory = graph_node(graph, *id)->attribute;
      is_late[*id] |=
          has_late_access[memory] || !access_may_cross(linearity, *id, fusion->first, of_first);
      has_late_access[memory] = is_late[*id] && !graph_memory(graph, memory)->is_read_only;
      if (is_late[*id] && !access_may_cross(linearity, *id, fusion->second, of_second))
        return false;
    }
    if (node_is_volatile(graph, *id))
      return false;
    PUSH(arena, is_late[*id] ? &fusion->late : &fusion->early, *id);
  }
  return true;
}

static bool second_needs_first(const LoopForest *forest, const Fusion *fusion,
                               const bool *is_late) {
  FOR_EACH (block, fusion->second->blocks) {
    FOR_EACH (node, graph_block(forest->graph, *block)->nodes)
      if (needs_first(forest, fusion, *node, is_late))
        return true;
    FOR_EACH (exit, graph_block(forest->graph, *block)->exits)
      if (*exit != fusion->second->exits.items[0] && needs_first(forest, fusion, *exit, is_late))
        return true;
  }
  return needs_first(forest, fusion, fusion->second->entries.items[0], is_late);
}

static int64_t lead_of(const Graph *graph, const Fusion *fusion) {
  return (int64_t)loop_facts(graph, fusion->first)->trip_count -
         (int64_t)loop_facts(graph, fusion->second)->trip_count;
}

// Zero without a PIPELINE.
static uint32_t pace_of(const Graph *graph, const Loop *loop) {
  const LoopWishes *wishes = loop_wishes(loop_facts(graph, loop));
  if (!wishes->pipeline)
    return 0;
  return directive_is_on(wishes->pipeline) ? directive_interval(wishes->pipeline) : UINT32_MAX;
}

// A nest that is to be flattened must keep a single inner loop.
static bool must_stay_apart(const Graph *graph, const Loop *loop) {
  FOR_EACH (child, loop->children)
    if (directive_is_on(loop_wishes(loop_facts(graph, *child))->flatten))
      return true;
  const LoopWishes *wishes = loop_wishes(loop_facts(graph, loop));
  return wishes->unroll || wishes->unrolled_by || wishes->flatten || wishes->promises.count;
}

static bool wishes_agree(const Graph *graph, const Fusion *fusion) {
  return !must_stay_apart(graph, fusion->first) && !must_stay_apart(graph, fusion->second) &&
         pace_of(graph, fusion->first) == pace_of(graph, fusion->second);
}

static bool plan_fusion(Linearity *linearity, const Loop *second, Fusion *fusion) {
  const LoopForest *forest = linearity->forest;
  const Graph *graph = forest->graph;
  if (!has_fixed_course(forest, second))
    return false;
  *fusion = (Fusion){loop_before(forest, second), second, loop_preheader(graph, second), {0}, {0}};
  bool *is_late = NEW_ARRAY(linearity->arena, bool, graph->nodes.count);
  return fusion->first && wishes_agree(graph, fusion) && has_fixed_course(forest, fusion->first) &&
         sort_nodes_between(linearity, fusion, is_late) &&
         !second_needs_first(forest, fusion, is_late) &&
         loops_may_fuse(linearity, fusion->first, second, lead_of(graph, fusion));
}

bool loop_may_fuse(Linearity *linearity, const Loop *loop) {
  return plan_fusion(linearity, loop, &(Fusion){0});
}

static void place_nodes(Graph *graph, NodeVector nodes, BlockId block) {
  FOR_EACH (node, nodes) {
    graph_node(graph, *node)->block = block;
    PUSH(graph->arena, &graph_block(graph, block)->nodes, *node);
  }
}

// The first loop's header takes the parameters of both.
static void join_loops(Graph *graph, const Fusion *fusion) {
  const Loop *first = fusion->first, *second = fusion->second;
  Builder builder = {graph, first->header, graph_block(graph, first->header)->location};
  NodeId onward = first->back_edges.items[0], again = second->back_edges.items[0];
  NodeVector shared = copy_parameters(&builder, first->header, second->header), next = {0};
  NodeVector parts[] = {exit_arguments(graph, onward), exit_arguments(graph, again)};
  for (size_t part = 0; part < COUNT_OF(parts); part++)
    FOR_EACH (argument, parts[part])
      PUSH(graph->arena, &next, *argument);
  NodeVector starts = exit_arguments(graph, second->entries.items[0]);
  FOR_EACH (start, starts)
    graph_add_argument(graph, first->entries.items[0], *start);
  retarget_jump(graph, again, first->header, next);
  retarget_jump(graph, onward, second->header, shared);
  NodeId always = build_bit(&builder, true);
  graph_node(graph, onward)->operands[PREDICATE] = always;
  NodeVector *exits = &graph_block(graph, graph_node(graph, onward)->block)->exits;
  exits->items[0] = onward;
  exits->count = 1;
  *loop_facts(graph, second) = (LoopFacts){0};
}

static void fuse(Graph *graph, Fusion *fusion) {
  int64_t lead = lead_of(graph, fusion);
  NodeVector *between = &graph_block(graph, fusion->between)->nodes;
  between->count = 0;
  if (lead)
    warm_up(graph, lead > 0 ? fusion->second : fusion->first, (uint32_t)(lead > 0 ? lead : -lead));
  FOR_EACH (start, graph_block(graph, fusion->between)->nodes) // of the second loop's counters
    PUSH(graph->arena, &fusion->early, *start);
  join_loops(graph, fusion);
  place_nodes(graph, fusion->early, split_edge(graph, fusion->first->entries.items[0]));
  place_nodes(graph, fusion->late, split_edge(graph, fusion->second->exits.items[0]));
}

// One pair at a time, outer loops first.
bool fuse_loops(Optimizer *optimizer) {
  Graph *graph = optimizer->graph;
  LoopForest forest = loops_find(optimizer->scratch, graph);
  Linearity linearity = linearity_begin(optimizer->scratch, &forest);
  Fusion fusion;
  FOR_EACH (loop, forest.loops)
    if (plan_for_loop(optimizer->plan, loop_facts(graph, *loop)->identity).is_fused &&
        plan_fusion(&linearity, *loop, &fusion)) {
      LoopFacts *kept = loop_facts(graph, fusion.first);
      kept->wishes = wishes_join(optimizer->arena, kept->wishes, loop_facts(graph, *loop)->wishes);
      fuse(graph, &fusion);
      return true;
    }
  return false;
}
