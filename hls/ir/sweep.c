#include "ir/sweep.h"

#include "ir/dominators.h"

static NodeVector *incoming_exits(Arena *arena, const Graph *graph, BlockVector order) {
  NodeVector *incoming = NEW_ARRAY(arena, NodeVector, graph->blocks.count);
  FOR_EACH (block, order)
    FOR_EACH (exit, graph_block(graph, *block)->exits)
      PUSH(arena, &incoming[graph_node(graph, *exit)->attribute], *exit);
  return incoming;
}

NodeVector *graph_incoming_exits(Arena *arena, const Graph *graph) {
  return incoming_exits(arena, graph, graph_reverse_postorder(arena, graph));
}

uint32_t *graph_parameter_positions(Arena *arena, const Graph *graph) {
  uint32_t *positions = NEW_ARRAY(arena, uint32_t, graph->nodes.count);
  FOR_EACH (block, graph->blocks)
    for (uint32_t position = 0; position < block->parameters.count; position++)
      positions[block->parameters.items[position]] = position;
  return positions;
}

typedef enum { DEAD, LIVE, PLACED } Mark;

typedef struct {
  Arena *arena;
  Graph *graph;
  BlockVector order;
  NodeVector *incoming;
  uint8_t *marks;
  uint32_t *positions; // of a parameter in its block; while sorting, of a node's next operand
  NodeVector pending;
} Sweep;

// The one value other than itself that a parameter is given, or NO_NODE.
static NodeId only_value(const Sweep *sweep, NodeId parameter, uint32_t position) {
  const Graph *graph = sweep->graph;
  const Node *node = graph_node(graph, parameter);
  NodeId only = node->operand_count ? node->operands[0] : NO_NODE;
  FOR_EACH (exit, sweep->incoming[node->block]) {
    NodeId value = graph_resolve(graph, node_operand(graph, *exit, FIRST_ARGUMENT + position));
    if (value != parameter && only && value != only)
      return NO_NODE;
    only = value == parameter ? only : value;
  }
  return only;
}

static bool replace_trivial_parameters(Sweep *sweep) {
  bool changed = false;
  FOR_EACH (block, sweep->order) {
    NodeVector parameters = graph_block(sweep->graph, *block)->parameters;
    for (uint32_t position = 0; position < parameters.count; position++) {
      NodeId parameter = parameters.items[position];

      if (graph_node(sweep->graph, parameter)->replacement)
        continue;
      NodeId only = only_value(sweep, parameter, position);
      if (only)
        graph_replace(sweep->graph, parameter, only);
      changed |= only != NO_NODE;
    }
  }
  return changed;
}

static void mark(Sweep *sweep, NodeId *use) {
  if (sweep->marks[*use] != DEAD) // so it is not replaced, and need not be fetched
    return;
  *use = graph_resolve(sweep->graph, *use);
  if (sweep->marks[*use] == DEAD) {
    sweep->marks[*use] = LIVE;
    PUSH(sweep->arena, &sweep->pending, *use);
  }
}

static void mark_roots(Sweep *sweep, const Block *block) {
  const Graph *graph = sweep->graph;
  FOR_EACH (id, block->nodes) {
    NodeId effect = *id;
    if (!node_width(graph, effect) ||
        (node_is_access(graph, effect) && node_is_volatile(graph, effect)))
      mark(sweep, &effect);
  }
  FOR_EACH (exit, block->exits) {
    Node *node = graph_node(graph, *exit);
    mark(sweep, &node->operands[PREDICATE]);
    if (node->opcode == OP_RETURN && graph->interface->result.width)
      mark(sweep, &node->operands[node->operand_count - 1]);
  }
}

static void mark_live(Sweep *sweep) {
  FOR_EACH (block, sweep->order)
    mark_roots(sweep, graph_block(sweep->graph, *block));
  while (sweep->pending.count) {
    NodeId id = POP(&sweep->pending);
    Node *node = graph_node(sweep->graph, id);
    for (uint32_t index = 0; index < node->operand_count; index++)
      mark(sweep, &node->operands[index]);
    if (node->opcode == OP_PARAMETER)
      FOR_EACH (exit, sweep->incoming[node->block])
        mark(sweep,
             &graph_node(sweep->graph, *exit)->operands[FIRST_ARGUMENT + sweep->positions[id]]);
  }
}

static void drop_dead_parameters(Sweep *sweep, BlockId block) {
  NodeVector *parameters = &graph_block(sweep->graph, block)->parameters;
  FOR_EACH (exit, sweep->incoming[block]) {
    Node *node = graph_node(sweep->graph, *exit);
    uint32_t kept = FIRST_ARGUMENT;
    for (uint32_t position = 0; FIRST_ARGUMENT + position < node->operand_count; position++)
      if (position >= parameters->count || sweep->marks[parameters->items[position]])
        node->operands[kept++] = node->operands[FIRST_ARGUMENT + position];
    node->operand_count = kept;
  }
  uint32_t kept = 0;
  FOR_EACH (parameter, *parameters)
    if (sweep->marks[*parameter])
      parameters->items[kept++] = *parameter;
    else
      graph_node(sweep->graph, *parameter)->block = NO_BLOCK;
  parameters->count = kept;
}

// Appends the node to the sorted list, after whatever it needs from its block.
static void place(Sweep *sweep, NodeId root, NodeVector *sorted) {
  const Graph *graph = sweep->graph;
  sweep->marks[root] = PLACED;
  PUSH(sweep->arena, &sweep->pending, root);
  while (sweep->pending.count) {
    NodeId id = LAST(sweep->pending);
    const Node *node = graph_node(graph, id);
    if (sweep->positions[id] == node->operand_count) {
      sorted->items[sorted->count++] = POP(&sweep->pending);
      continue;
    }
    NodeId operand = node->operands[sweep->positions[id]++];
    if (sweep->marks[operand] == LIVE && graph_node(graph, operand)->block == node->block &&
        node_opcode(graph, operand) != OP_PARAMETER) {
      sweep->marks[operand] = PLACED;
      PUSH(sweep->arena, &sweep->pending, operand);
    }
  }
}

static void sort_block(Sweep *sweep, Block *block) {
  NodeVector old = block->nodes;
  old.items = arena_copy(sweep->arena, old.items, old.count, sizeof(NodeId));
  block->nodes.count = 0;
  FOR_EACH (id, old)
    if (sweep->marks[*id] == LIVE)
      place(sweep, *id, &block->nodes);
    else if (sweep->marks[*id] == DEAD)
      graph_node(sweep->graph, *id)->block = NO_BLOCK;
}

static void empty_unreachable_blocks(const Sweep *sweep) {
  for (BlockId block = ENTRY_BLOCK + 1; block < sweep->graph->blocks.count; block++)
    if (!sweep->incoming[block].count)
      *graph_block(sweep->graph, block) = (Block){0};
}

bool graph_sweep(Graph *graph) {
  Arena *arena = arena_create();
  Sweep sweep = {arena, graph, graph_reverse_postorder(arena, graph),
                 .marks = NEW_ARRAY(arena, uint8_t, graph->nodes.count),
                 .positions = graph_parameter_positions(arena, graph)};
  sweep.incoming = incoming_exits(arena, graph, sweep.order);
  bool replaced = false;
  while (replace_trivial_parameters(&sweep))
    replaced = true;
  mark_live(&sweep);
  FOR_EACH (block, sweep.order) {
    drop_dead_parameters(&sweep, *block);
    sort_block(&sweep, graph_block(graph, *block));
  }
  empty_unreachable_blocks(&sweep);
  arena_destroy(arena);
  return replaced;
}
