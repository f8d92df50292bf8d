// A block takes at least a cycle. One that only computes a little and moves on is copied into the
// blocks that lead to it, where it runs on speculation, so that control goes straight to what
// follows.
#include "analysis/loops.h"
#include "analysis/uses.h"
#include "opt/edit.h"
#include "opt/passes.h"

enum { MOST_OPERATIONS_MOVED = 8, MOST_OPERATIONS_COPIED = 4, MOST_EXITS = 3 };

typedef struct {
  Arena *arena;
  LoopForest forest;
  Uses uses;
  Rewriter rewriter;
  bool *is_changed; // for each block; one that has changed waits for the next round
} Absorber;

static bool stay_inside(const Absorber *absorber, NodeVector values) {
  const Graph *graph = absorber->forest.graph;
  FOR_EACH (value, values) {
    NodeVector users = users_of(&absorber->uses, *value);
    FOR_EACH (user, users)
      if (graph_node(graph, *user)->block != graph_node(graph, *value)->block)
        return false;
  }
  return true;
}

static bool is_absorbable(const Absorber *absorber, BlockId id) {
  const Graph *graph = absorber->forest.graph;
  const Block *block = graph_block(graph, id);
  NodeVector edges = absorber->forest.incoming[id];
  uint32_t operations = 0;
  if (id == ENTRY_BLOCK || absorber->is_changed[id] || block->exits.count > MOST_EXITS)
    return false;
  FOR_EACH (edge, edges)
    if (exit_retreats(&absorber->forest, *edge) ||
        absorber->is_changed[graph_node(graph, *edge)->block])
      return false;
  FOR_EACH (node, block->nodes) {
    Opcode opcode = node_opcode(graph, *node);
    if (node_is_access(graph, *node) || opcode_is_multiply(opcode) || opcode_is_divide(opcode) ||
        opcode == OP_APPLY)
      return false;
    operations += node_kind(graph, *node) != KIND_WIRING;
  }
  if (edges.count == 1)
    return operations <= MOST_OPERATIONS_MOVED;
  return operations * (edges.count - 1) <= MOST_OPERATIONS_COPIED &&
         stay_inside(absorber, block->parameters) && stay_inside(absorber, block->nodes);
}

static void absorb_into(Absorber *absorber, BlockId block, NodeId edge) {
  Rewriter *rewriter = &absorber->rewriter;
  Graph *graph = rewriter->builder.graph;
  BlockId source = rewriter->builder.block = graph_node(graph, edge)->block;
  NodeId guard = rewriter_operand(rewriter, edge, PREDICATE);
  rewriter_bind(rewriter, block, rewriter_arguments(rewriter, edge));
  rewriter_copy_nodes(rewriter, block, guard);
  FOR_EACH (exit, graph_block(graph, block)->exits) {
    rewriter_copy(rewriter, *exit, guard);
    absorber->is_changed[graph_node(graph, *exit)->attribute] |=
        node_opcode(graph, *exit) == OP_JUMP;
  }
  NodeVector *exits = &graph_block(graph, source)->exits;
  FOR_EACH (exit, *exits)
    if (*exit == edge)
      *exit = LAST(*exits);
  exits->count--;
}

bool absorb_blocks(Optimizer *optimizer) {
  Arena *arena = optimizer->scratch;
  Graph *graph = optimizer->graph;
  Absorber absorber = {arena, loops_find(arena, graph), uses_find(arena, graph),
                       rewriter_begin(arena, graph), NEW_ARRAY(arena, bool, graph->blocks.count)};
  bool changed = false;
  FOR_EACH (block, absorber.forest.dominators.order) {
    if (!is_absorbable(&absorber, *block))
      continue;
    FOR_EACH (edge, absorber.forest.incoming[*block])
      absorb_into(&absorber, *block, *edge);
    if (absorber.forest.incoming[*block].count == 1)
      rewriter_replace_block(&absorber.rewriter, *block);
    changed = absorber.is_changed[*block] = true;
  }
  return changed;
}
