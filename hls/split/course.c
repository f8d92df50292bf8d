#include "split/course.h"

#include "analysis/induction.h"
#include "analysis/linear.h"

enum { MOST_COMPARED = 64 };

typedef struct {
  const Outline *outline;
  const Loop *loops[2];
} Pair;

static bool count_alike(Pair pair, NodeId left, NodeId right) {
  const Graph *graph = pair.outline->graph;
  uint32_t first, second;
  return loop_find_parameter(graph, pair.loops[0], left, &first) &&
         loop_find_parameter(graph, pair.loops[1], right, &second) &&
         induction_step(graph, pair.loops[0], first) &&
         induction_step(graph, pair.loops[0], first) ==
             induction_step(graph, pair.loops[1], second) &&
         loop_first_value(graph, pair.loops[0], first) ==
             loop_first_value(graph, pair.loops[1], second);
}

// Whether a value of each loop is the same in iterations of the same number.
static bool are_alike(Pair pair, NodeId left, NodeId right) {
  const Graph *graph = pair.outline->graph;
  NodeVector pending = {0};
  PUSH(pair.outline->arena, &pending, left);
  PUSH(pair.outline->arena, &pending, right);
  for (uint32_t next = 0; next < pending.count; next += 2) {
    NodeId one = pending.items[next], other = pending.items[next + 1];
    const Node *first = graph_node(graph, one), *second = graph_node(graph, other);
    if (one == other ? first->block != pair.loops[0]->header : count_alike(pair, one, other))
      continue;
    OpcodeKind kind = node_kind(graph, one);
    if (one == other || next > MOST_COMPARED || kind == KIND_LEAF || kind == KIND_EFFECT ||
        first->opcode != second->opcode || first->width != second->width ||
        first->attribute != second->attribute)
      return false;
    for (uint32_t index = 0; index < first->operand_count; index++) {
      PUSH(pair.outline->arena, &pending, first->operands[index]);
      PUSH(pair.outline->arena, &pending, second->operands[index]);
    }
  }
  return true;
}

// NULL unless the access is all that it should be.
static const Loop *loop_of(const Outline *outline, NodeVector accesses) {
  const Graph *graph = outline->graph;
  if (accesses.count != 1 ||
      !node_is_value(graph, node_operand(graph, accesses.items[0], PREDICATE), 1))
    return NULL;
  uint32_t nest = outline->nest_of[graph_node(graph, accesses.items[0])->block];
  return nest != NO_NEST && loop_is_single(outline->nests.items[nest].loop)
             ? outline->nests.items[nest].loop
             : NULL;
}

bool happen_equally_often(const Outline *outline, NodeVector writes, NodeVector reads) {
  const Graph *graph = outline->graph;
  Pair pair = {outline, {loop_of(outline, writes), loop_of(outline, reads)}};
  return pair.loops[0] && pair.loops[1] &&
         run_by_turns(outline, anchor_of(outline, writes.items[0]),
                      anchor_of(outline, reads.items[0])) &&
         are_alike(pair, loop_repeat_condition(graph, pair.loops[0]),
                   loop_repeat_condition(graph, pair.loops[1]));
}

bool meet_word_for_word(const Outline *outline, NodeVector writes, NodeVector reads) {
  if (!happen_equally_often(outline, writes, reads))
    return false;
  const Graph *graph = outline->graph;
  Pair pair = {outline, {loop_of(outline, writes), loop_of(outline, reads)}};
  Linearity linearity = linearity_begin(outline->arena, &outline->forest);
  const Linear *index = access_form(&linearity, writes.items[0]);
  return linear_is_affine_in(&outline->forest, index, pair.loops[0]) &&
         linear_stride(index, pair.loops[0]) &&
         are_alike(pair, node_operand(graph, writes.items[0], INDEX),
                   node_operand(graph, reads.items[0], INDEX));
}
