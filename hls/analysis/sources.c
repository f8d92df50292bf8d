#include "analysis/sources.h"

#include "ir/dominators.h"

SourceFinder source_finder_begin(Arena *arena, const Graph *graph) {
  return (SourceFinder){
      .arena = arena, .graph = graph, .visits = NEW_ARRAY(arena, uint32_t, graph->nodes.count)};
}

NodeVector sources_of(SourceFinder *finder, NodeId value) {
  finder->visit++;
  finder->found.count = 0;
  PUSH(finder->arena, &finder->pending, value);
  while (finder->pending.count) {
    NodeId id = POP(&finder->pending);
    const Node *node = graph_node(finder->graph, id);
    if (finder->visits[id] == finder->visit || node->block == NO_BLOCK)
      continue;
    finder->visits[id] = finder->visit;
    if (node_kind(finder->graph, id) != KIND_WIRING)
      PUSH(finder->arena, &finder->found, id);
    else
      for (uint32_t index = node->operand_count; index--;)
        PUSH(finder->arena, &finder->pending, node->operands[index]);
  }
  return finder->found;
}

typedef struct {
  SourceFinder finder;
  Dominators dominators;
  NodeVector *live;
  Map is_live; // from a value and a block
  BlockVector pending;
} Liveness;

static void make_live(Liveness *liveness, NodeId value, BlockId user) {
  Arena *arena = liveness->finder.arena;
  PUSH(arena, &liveness->pending, user);
  while (liveness->pending.count) {
    BlockId block = POP(&liveness->pending);
    if (block == graph_node(liveness->finder.graph, value)->block ||
        (*map_slot(arena, &liveness->is_live, pair_key(value, block)))++)
      continue;
    PUSH(arena, &liveness->live[block], value);
    FOR_EACH (predecessor, liveness->dominators.predecessors[block])
      PUSH(arena, &liveness->pending, *predecessor);
  }
}

static void visit_users(Liveness *liveness, NodeVector users) {
  const Graph *graph = liveness->finder.graph;
  FOR_EACH (user, users) {
    const Node *node = graph_node(graph, *user);
    for (uint32_t index = 0; index < node->operand_count && node_kind(graph, *user) != KIND_WIRING;
         index++) {
      NodeVector sources = sources_of(&liveness->finder, node->operands[index]);
      FOR_EACH (source, sources)
        make_live(liveness, *source, node->block);
    }
  }
}

NodeVector *live_values(Arena *arena, const Graph *graph) {
  Liveness liveness = {.finder = source_finder_begin(arena, graph),
                       .dominators = dominators_find(arena, graph),
                       .live = NEW_ARRAY(arena, NodeVector, graph->blocks.count)};
  for (BlockId block = ENTRY_BLOCK + 1; block < graph->blocks.count; block++) {
    visit_users(&liveness, graph_block(graph, block)->nodes);
    visit_users(&liveness, graph_block(graph, block)->exits);
  }
  return liveness.live;
}
