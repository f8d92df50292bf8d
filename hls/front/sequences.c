#include "front/sequences.h"

#include "analysis/access_order.h"
#include "ir/builder.h"
#include "ir/sweep.h"

typedef struct {
  Arena *arena;
  Graph *graph;
  LoopForest forest;
  Polynomials *polynomials;
} Joiner;

static bool is_same_word(const Joiner *joiner, NodeId first, NodeId second) {
  const Graph *graph = joiner->graph;
  return node_is_value(graph, node_operand(graph, first, PREDICATE), 1) &&
         node_is_value(graph, node_operand(graph, second, PREDICATE), 1) &&
         values_are_equal(joiner->polynomials, node_operand(graph, first, INDEX),
                          node_operand(graph, second, INDEX));
}

static void switch_off(Graph *graph, NodeId access) {
  NodeId never = build_bit(&(Builder){.graph = graph}, false);
  graph_node(graph, access)->operands[PREDICATE] = never;
}

// A word that was read on the way here is not read again.
static void join_loads(const Joiner *joiner, NodeVector loads) {
  enum { MOST_COMPARED = 64 };
  Graph *graph = joiner->graph;
  NodeVector kept = {0};
  FOR_EACH (load, loads) {
    NodeId same = NO_NODE;
    for (uint32_t back = 1; !same && back <= kept.count && back <= MOST_COMPARED; back++) {
      NodeId earlier = kept.items[kept.count - back];
      if (dominates(&joiner->forest.dominators, graph_node(graph, earlier)->block,
                    graph_node(graph, *load)->block) &&
          is_same_word(joiner, earlier, *load))
        same = earlier;
    }
    if (same)
      graph_replace(graph, *load, same);
    else
      PUSH(joiner->arena, &kept, *load);
  }
}

// A word that a block writes member by member goes out once. Its loads serve only to merge those.
static void join_stores(const Joiner *joiner, NodeVector accesses) {
  Graph *graph = joiner->graph;
  NodeId last = NO_NODE;
  FOR_EACH (access, accesses) {
    bool continues = last && graph_node(graph, last)->block == graph_node(graph, *access)->block &&
                     is_same_word(joiner, last, *access);
    if (node_opcode(graph, *access) == OP_LOAD) {
      NodeId zero = build_constant(&(Builder){.graph = graph}, node_width(graph, *access), 0);
      graph_replace(graph, *access, continues ? node_operand(graph, last, STORED_VALUE) : zero);
      continue;
    }
    if (continues)
      switch_off(graph, last);
    last = *access;
  }
}

static NodeVector live_accesses(const Joiner *joiner, MemoryId memory) {
  const Graph *graph = joiner->graph;
  NodeVector accesses = {0};
  FOR_EACH (block, joiner->forest.dominators.order)
    FOR_EACH (node, graph_block(graph, *block)->nodes)
      if (node_is_access(graph, *node) && graph_node(graph, *node)->attribute == memory &&
          !graph_node(graph, *node)->replacement &&
          !node_is_value(graph, node_operand(graph, *node, PREDICATE), 0))
        PUSH(joiner->arena, &accesses, *node);
  return accesses;
}

static void drop_replaced_loads(Graph *graph, NodeVector accesses) {
  FOR_EACH (access, accesses)
    if (graph_node(graph, *access)->replacement)
      switch_off(graph, *access);
}

static void settle_sequence(Joiner *joiner, MemoryId id) {
  Graph *graph = joiner->graph;
  Memory *memory = graph_memory(graph, id);
  NodeVector accesses = live_accesses(joiner, id);
  if (!memory->is_volatile)
    (memory->is_read_only ? join_loads : join_stores)(joiner, accesses);
  drop_replaced_loads(graph, accesses);
  memory->is_volatile = true;
  NodeId stray = find_access_out_of_order(joiner->polynomials, live_accesses(joiner, id));
  if (stray)
    fail_at(graph_node(graph, stray)->location,
            "cannot show that this access of '%s' takes the next word of its queue\n"
            "access each element once, in order from the first; or use a stream of <weft/stream.h>",
            memory->name);
}

void settle_sequences(Graph *graph) {
  Joiner joiner = {.graph = graph};
  for (MemoryId memory = 0; memory < graph->memories.count; memory++) {
    if (graph_memory(graph, memory)->channel != CHANNEL_SEQUENCE)
      continue;
    if (!joiner.arena) {
      joiner.arena = arena_create();
      joiner.forest = loops_find(joiner.arena, graph);
      joiner.polynomials = polynomials_begin(joiner.arena, &joiner.forest);
    }
    settle_sequence(&joiner, memory);
  }
  if (!joiner.arena)
    return;
  graph_sweep(graph);
  arena_destroy(joiner.arena);
}
