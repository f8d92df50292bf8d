#include "elastic/order_lanes.h"

#include "analysis/dependence.h"
#include "analysis/predicates.h"
#include "support/disjoint_sets.h"

// Beyond these, more order is kept than is needed.
enum { MOST_PAIRED = 128, MOST_SEARCHED = 96 };

// Whether a store cannot have its operands before the load of the same run has given its word.
static bool needs_word_of(const Graph *graph, NodeId store, NodeId load) {
  NodeId found[MOST_SEARCHED] = {store};
  uint32_t count = 1;
  for (uint32_t next = 0; next < count; next++) {
    const Node *node = graph_node(graph, found[next]);
    for (uint32_t position = 0; position < node->operand_count; position++) {
      NodeId operand = node->operands[position];
      if (operand == load)
        return true;
      uint32_t place = 0;
      while (place < count && found[place] != operand)
        place++;
      if (place == count && count < MOST_SEARCHED && node_kind(graph, operand) != KIND_LEAF &&
          graph_node(graph, operand)->block == node->block)
        found[count++] = operand;
    }
  }
  return false;
}

static bool needs_order(const Graph *graph, NodeId first, NodeId second, bool is_loop) {
  bool first_loads = node_opcode(graph, first) == OP_LOAD;
  if (first_loads && node_opcode(graph, second) == OP_LOAD)
    return false;
  if (!graph_node(graph, first)->subscript || !graph_node(graph, second)->subscript)
    return true;
  if (accesses_may_meet(graph, first, second) &&
      !predicates_exclude(graph, node_operand(graph, first, PREDICATE),
                          node_operand(graph, second, PREDICATE)) &&
      !(first_loads && needs_word_of(graph, second, first)))
    return true;
  if (!is_loop)
    return false;
  // A load has its turns in order, so one that the store waits for has had all earlier ones too.
  return access_may_follow(graph, second, first) ||
         (access_may_follow(graph, first, second) &&
          !(first_loads && needs_word_of(graph, second, first)));
}

Lanes single_lane(Arena *arena, NodeVector accesses) {
  return (Lanes){1, NEW_ARRAY(arena, uint32_t, accesses.count)};
}

Lanes find_lanes(Arena *arena, const Graph *graph, NodeVector accesses, bool is_loop) {
  Lanes lanes = single_lane(arena, accesses);
  if (accesses.count > MOST_PAIRED)
    return lanes;
  uint32_t *sets = disjoint_sets(arena, accesses.count);
  for (uint32_t later = 0; later < accesses.count; later++)
    for (uint32_t earlier = 0; earlier < later; earlier++)
      if (disjoint_find(sets, earlier) != disjoint_find(sets, later) &&
          needs_order(graph, accesses.items[earlier], accesses.items[later], is_loop))
        disjoint_join(sets, earlier, later);
  lanes.count = 0;
  for (uint32_t place = 0; place < accesses.count; place++) {
    uint32_t first = disjoint_find(sets, place);
    lanes.of_access[place] = first == place ? lanes.count++ : lanes.of_access[first];
  }
  return lanes;
}
