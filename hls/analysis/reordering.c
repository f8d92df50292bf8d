#include "analysis/reordering.h"

#include "analysis/loop_accesses.h"
#include "support/number.h"

enum { MOST_PAIRS = 16384, MOST_DISTANCES_TRIED = 128 };

// The later access's count of its loop, less the earlier access's count of its own, is in a range.
typedef struct {
  const Loop *earlier, *later;
  int64_t least, most;
} Distance;

// Two accesses in the order of the source. What changes in an outer loop, and is not tied by a
// distance, may differ between them in any way.
typedef struct {
  const LoopForest *forest;
  const Linear *earlier, *later;
  Distance outer, inner; // the latter has no loops if nothing more is known
} Meeting;

static void add_distance(Equation *equation, const Meeting *meeting, Distance distance) {
  int64_t first = linear_stride(meeting->earlier, distance.earlier),
          second = linear_stride(meeting->later, distance.later);
  equation_add(equation, first - second,
               term_most(meeting->forest->graph, (Term){.loop = distance.earlier}));
  equation->constant -= second * distance.most;
  equation_add(equation, second,
               distance.least == -UNBOUNDED ? UNBOUNDED : distance.most - distance.least);
}

// Adds the terms that are free to the equation, and returns those that both accesses share.
static Linear add_free_terms(Equation *equation, const Meeting *meeting, bool is_later) {
  const Linear *form = is_later ? meeting->later : meeting->earlier;
  const Loop *outer = is_later ? meeting->outer.later : meeting->outer.earlier;
  Linear steady = {.constant = form->constant};
  FOR_EACH (term, *form) {
    if (term->loop && (term->loop == outer || term->loop == meeting->inner.earlier))
      continue;
    if (term_varies_in(meeting->forest, *term, meeting->outer.earlier) ||
        term_varies_in(meeting->forest, *term, meeting->outer.later))
      equation_add(equation, is_later ? -(int64_t)term->coefficient : term->coefficient,
                   term_most(meeting->forest->graph, *term));
    else
      steady.items[steady.count++] = *term;
  }
  return steady;
}

static bool equation_allows(const Meeting *meeting) {
  Equation equation = {0};
  Linear earlier = add_free_terms(&equation, meeting, false),
         later = add_free_terms(&equation, meeting, true);
  if (!equation_add_difference(&equation, meeting->forest->graph, &earlier, &later))
    return true;
  add_distance(&equation, meeting, meeting->outer);
  if (meeting->inner.earlier)
    add_distance(&equation, meeting, meeting->inner);
  return equation_may_hold(&equation);
}

// One distance at a time lets divisibility rule out more.
static bool may_meet(Meeting meeting) {
  Distance all = meeting.outer;
  if (!equation_allows(&meeting))
    return false;
  for (int64_t distance = all.least; distance <= all.most; distance++) {
    meeting.outer.least = meeting.outer.most = distance;
    if (all.most - all.least > MOST_DISTANCES_TRIED || equation_allows(&meeting))
      return true;
  }
  return false;
}

static bool are_both_loads(const Graph *graph, NodeId first, NodeId second) {
  return node_opcode(graph, first) == OP_LOAD && node_opcode(graph, second) == OP_LOAD;
}

static bool has_watched_effects(const Graph *graph, const Loop *loop) {
  FOR_EACH (block, loop->blocks)
    FOR_EACH (node, graph_block(graph, *block)->nodes)
      if (node_kind(graph, *node) == KIND_EFFECT &&
          (!node_is_access(graph, *node) || node_is_volatile(graph, *node)))
        return true;
  return false;
}

// The child of a loop that a block lies in, or NULL.
static const Loop *child_around(const LoopForest *forest, const Loop *loop, BlockId block) {
  const Loop *child = forest->innermost[block];
  while (child != loop && child->parent != loop)
    child = child->parent;
  return child == loop ? NULL : child;
}

// Whether an access of a later iteration would overtake one that it may meet.
static bool may_overtake(Linearity *linearity, Distance outer, NodeId earlier, NodeId later) {
  const LoopForest *forest = linearity->forest;
  BlockId first = graph_node(forest->graph, earlier)->block,
          second = graph_node(forest->graph, later)->block;
  const Loop *child = child_around(forest, outer.earlier, first);
  Meeting meeting = {forest, access_form(linearity, earlier), access_form(linearity, later), outer,
                     .inner = {0}};
  const Loop *other = child_around(forest, outer.earlier, second);
  if (!child || child != other) {
    const uint32_t *position = forest->dominators.position;
    return position[child ? child->header : first] > position[other ? other->header : second] &&
           may_meet(meeting);
  }
  int64_t most = term_most(forest->graph, (Term){.loop = child});
  if (loop_is_single(child))
    meeting.inner = (Distance){child, child, -most, -1};
  return may_meet(meeting);
}

bool iterations_may_interleave(Linearity *linearity, const Loop *loop, uint64_t distance) {
  const Graph *graph = linearity->forest->graph;
  const NodeVector *accesses = loop_accesses(linearity->arena, linearity->forest, loop);
  Distance outer = {loop, loop, 1, (int64_t)distance - 1};
  for (MemoryId memory = 0; memory < graph->memories.count; memory++) {
    if (!accesses_include_store(graph, accesses[memory]))
      continue;
    if ((uint64_t)accesses[memory].count * accesses[memory].count > MOST_PAIRS)
      return false;
    FOR_EACH (earlier, accesses[memory])
      FOR_EACH (later, accesses[memory])
        if (!are_both_loads(graph, *earlier, *later) &&
            may_overtake(linearity, outer, *earlier, *later))
          return false;
  }
  return linearity->forest->is_reducible && !has_watched_effects(graph, loop);
}

bool loops_may_fuse(Linearity *linearity, const Loop *first, const Loop *second, int64_t lead) {
  const LoopForest *forest = linearity->forest;
  const Graph *graph = forest->graph;
  const NodeVector *of_first = loop_accesses(linearity->arena, forest, first),
                   *of_second = loop_accesses(linearity->arena, forest, second);
  Distance overtaking = {first, second, -term_most(graph, (Term){.loop = first}), -lead - 1};
  for (MemoryId memory = 0; memory < graph->memories.count; memory++) {
    if ((uint64_t)of_first[memory].count * of_second[memory].count > MOST_PAIRS)
      return false;
    FOR_EACH (earlier, of_first[memory])
      FOR_EACH (later, of_second[memory])
        if (!are_both_loads(graph, *earlier, *later) && overtaking.least <= overtaking.most &&
            may_meet((Meeting){forest, access_form(linearity, *earlier),
                               access_form(linearity, *later), overtaking, .inner = {0}}))
          return false;
  }
  return !has_watched_effects(graph, first) && !has_watched_effects(graph, second);
}

bool access_may_cross(Linearity *linearity, NodeId access, const Loop *loop,
                      const NodeVector *accesses_of_loop) {
  const Graph *graph = linearity->forest->graph;
  FOR_EACH (other, accesses_of_loop[graph_node(graph, access)->attribute])
    if (!are_both_loads(graph, access, *other) &&
        linear_may_equal_during(linearity, loop, access_form(linearity, access),
                                access_form(linearity, *other)))
      return false;
  return true;
}
