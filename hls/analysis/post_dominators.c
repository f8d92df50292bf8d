#include "analysis/post_dominators.h"

#include "ir/builder.h"

PostDominators post_dominators_find(Arena *arena, const Graph *graph) {
  Builder builder = {graph_create_in(arena, NULL, false), ENTRY_BLOCK, NOWHERE};
  for (BlockId block = 0; block < graph->blocks.count; block++)
    graph_add_block(builder.graph, NOWHERE);
  NodeId always = build_bit(&builder, true);
  BlockVector order = graph_reverse_postorder(arena, graph);
  FOR_EACH (block, order)
    FOR_EACH (id, graph_block(graph, *block)->exits) {
      const Node *exit = graph_node(graph, *id);
      builder.block = exit->opcode == OP_RETURN ? ENTRY_BLOCK : exit->attribute + 1;
      build_jump(&builder, *block + 1, always, (NodeVector){0});
    }
  return (PostDominators){dominators_find(arena, builder.graph)};
}
