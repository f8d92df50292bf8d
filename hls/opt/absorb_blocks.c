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

// The exit of a block that is the only way to a node of another, or NO_NODE.
static NodeId exit_toward(const Absorber *absorber, BlockId block, NodeId user) {
  const LoopForest *forest = &absorber->forest;
  FOR_EACH (exit, graph_block(forest->graph, block)->exits) {
    const Node *node = graph_node(forest->graph, *exit);
    if (node->opcode == OP_JUMP && forest->incoming[node->attribute].count == 1 &&
        dominates(&forest->dominators, node->attribute, graph_node(forest->graph, user)->block))
      return *exit;
  }
  return NO_NODE;
}

static bool can_be_handed_on(const Absorber *absorber, BlockId block, NodeVector values) {
  FOR_EACH (value, values) {
    NodeVector users = users_of(&absorber->uses, *value);
    FOR_EACH (user, users)
      if (graph_node(absorber->forest.graph, *user)->block != block &&
          !exit_toward(absorber, block, *user))
        return false;
  }
  return true;
}

// Each copy of the block will make the value anew, so later blocks must get it as a parameter.
static void hand_on(Absorber *absorber, BlockId block, NodeId value) {
  Graph *graph = absorber->rewriter.builder.graph;
  NodeVector users = users_of(&absorber->uses, value);
  Map parameters = {0};
  FOR_EACH (user, users) {
    if (graph_node(graph, *user)->block == block)
      continue;
    NodeId exit = exit_toward(absorber, block, *user);
    NodeId *parameter = map_slot(absorber->arena, &parameters, exit);
    if (!*parameter) {
      *parameter = add_parameter_like(graph, graph_node(graph, exit)->attribute, value);
      graph_add_argument(graph, exit, value);
    }
    Node *node = graph_node(graph, *user);
    for (uint32_t index = 0; index < node->operand_count; index++)
      node->operands[index] = node->operands[index] == value ? *parameter : node->operands[index];
  }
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
         can_be_handed_on(absorber, id, block->parameters) &&
         can_be_handed_on(absorber, id, block->nodes);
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
    if (absorber.forest.incoming[*block].count > 1) {
      FOR_EACH (parameter, graph_block(graph, *block)->parameters)
        hand_on(&absorber, *block, *parameter);
      FOR_EACH (node, graph_block(graph, *block)->nodes)
        hand_on(&absorber, *block, *node);
    }
    FOR_EACH (edge, absorber.forest.incoming[*block])
      rewriter_absorb_target(&absorber.rewriter, *edge);
    FOR_EACH (exit, graph_block(graph, *block)->exits)
      absorber.is_changed[graph_node(graph, *exit)->attribute] |=
          node_opcode(graph, *exit) == OP_JUMP;
    if (absorber.forest.incoming[*block].count == 1)
      rewriter_replace_block(&absorber.rewriter, *block);
    changed = absorber.is_changed[*block] = true;
  }
  return changed;
}
