// Within a block, a load takes the word that an earlier access had, and a store takes over an
// earlier one to the same word.
#include "analysis/linear.h"
#include "analysis/predicates.h"
#include "opt/edit.h"
#include "opt/passes.h"

enum { FARTHEST_LOOK = 256, MOST_CONDITIONAL_STORES = 4 };

typedef struct {
  Builder builder;
  Linearity linearity;
} Forwarder;

static NodeId predicate_of(const Graph *graph, NodeId access) {
  return graph_resolve(graph, node_operand(graph, access, PREDICATE));
}

// Whether an earlier access to the same word is sure to have it, or can be made so.
static bool can_supply(Forwarder *forwarder, NodeId earlier, NodeId load) {
  Graph *graph = forwarder->builder.graph;
  if (predicate_implies(graph, predicate_of(graph, load), predicate_of(graph, earlier)))
    return true;
  if (node_opcode(graph, earlier) == OP_STORE ||
      !memory_allows_speculation(graph_memory(graph, graph_node(graph, load)->attribute)))
    return false;
  NodeId always = build_bit(&forwarder->builder, true);
  graph_node(graph, earlier)->operands[PREDICATE] = always;
  return true;
}

static bool forward_load(Forwarder *forwarder, NodeId load, NodeVector earlier_accesses) {
  Graph *graph = forwarder->builder.graph;
  const Linear *form = access_form(&forwarder->linearity, load);
  NodeId conditional[MOST_CONDITIONAL_STORES];
  uint32_t count = 0;
  FOR_EACH_REVERSE (earlier, earlier_accesses) {
    const Linear *other = access_form(&forwarder->linearity, *earlier);
    bool is_store = node_opcode(graph, *earlier) == OP_STORE, is_same = linear_equal(form, other);
    if (is_store &&
        predicates_exclude(graph, predicate_of(graph, *earlier), predicate_of(graph, load)))
      continue;
    if (is_same && can_supply(forwarder, *earlier, load)) {
      NodeId value = is_store ? node_operand(graph, *earlier, STORED_VALUE) : *earlier;
      while (count--)
        value = build_select(&forwarder->builder, predicate_of(graph, conditional[count]),
                             node_operand(graph, conditional[count], STORED_VALUE), value);
      graph_replace(graph, load, value);
      return true;
    }
    if (is_store && is_same && count < MOST_CONDITIONAL_STORES)
      conditional[count++] = *earlier;
    else if (is_store && linear_may_equal(graph, form, other))
      break;
  }
  return false;
}

// Returns the earlier store that is no longer needed, or NULL.
static NodeId *take_over_store(Forwarder *forwarder, NodeId store, NodeVector earlier_accesses) {
  Builder *builder = &forwarder->builder;
  Graph *graph = builder->graph;
  const Linear *form = access_form(&forwarder->linearity, store);
  FOR_EACH_REVERSE (earlier, earlier_accesses) {
    const Linear *other = access_form(&forwarder->linearity, *earlier);
    if (!linear_may_equal(graph, form, other))
      continue;
    if (node_opcode(graph, *earlier) != OP_STORE || !linear_equal(form, other))
      break;
    // The cases of a switch would make a chain of selects. Merged later, they make a tree.
    NodeId *operands = graph_node(graph, store)->operands, before = predicate_of(graph, *earlier);
    if (node_opcode(graph, before) == OP_OR &&
        predicates_exclude(graph, before, operands[PREDICATE]))
      break;
    operands[STORED_VALUE] = build_select(builder, operands[PREDICATE], operands[STORED_VALUE],
                                          node_operand(graph, *earlier, STORED_VALUE));
    operands[PREDICATE] = build_or(builder, operands[PREDICATE], before);
    cancel_effect(graph, *earlier);
    return earlier;
  }
  return NULL;
}

// `accesses` are those to the same memory that stand before it in the block.
static bool visit_access(Forwarder *forwarder, NodeId access, NodeVector *accesses) {
  NodeVector recent = *accesses;
  if (recent.count > FARTHEST_LOOK)
    recent =
        (NodeVector){recent.items + recent.count - FARTHEST_LOOK, FARTHEST_LOOK, FARTHEST_LOOK};
  bool is_load = node_opcode(forwarder->builder.graph, access) == OP_LOAD;
  if (is_load && forward_load(forwarder, access, recent))
    return true;
  NodeId *overtaken = is_load ? NULL : take_over_store(forwarder, access, recent);
  if (overtaken) {
    for (; overtaken != &LAST(*accesses); overtaken++)
      overtaken[0] = overtaken[1];
    accesses->count--;
  }
  PUSH(forwarder->linearity.arena, accesses, access);
  return overtaken;
}

bool forward_accesses(Optimizer *optimizer) {
  Graph *graph = optimizer->graph;
  LoopForest forest = loops_find(optimizer->scratch, graph);
  Forwarder forwarder = {.linearity = linearity_begin(optimizer->scratch, &forest)};
  NodeVector *accesses = NEW_ARRAY(optimizer->scratch, NodeVector, graph->memories.count);
  bool changed = false;
  FOR_EACH (block, forest.dominators.order)
    FOR_EACH (node, graph_block(graph, *block)->nodes) {
      if (!node_is_access(graph, *node) || node_is_volatile(graph, *node))
        continue;
      NodeVector *earlier = &accesses[graph_node(graph, *node)->attribute];
      if (earlier->count && graph_node(graph, LAST(*earlier))->block != *block)
        earlier->count = 0;
      forwarder.builder = (Builder){graph, *block, graph_node(graph, *node)->location};
      changed |= visit_access(&forwarder, *node, earlier);
    }
  return changed;
}
