// Accesses to one memory that never both happen become one, and so need one port.
#include "analysis/predicates.h"
#include "ir/compose.h"
#include "opt/edit.h"
#include "opt/passes.h"
#include "support/number.h"

enum { MOST_MERGED = 64 };

typedef struct {
  Arena *arena;
  Builder builder;
  uint32_t *positions;    // of each node in its block, from one
  uint32_t *last_effects; // the position of the last load of its block that a node is made from
} Merger;

static bool excludes_all(const Graph *graph, NodeId access, NodeVector group) {
  FOR_EACH (member, group)
    if (!predicates_exclude(graph, node_operand(graph, access, PREDICATE),
                            node_operand(graph, *member, PREDICATE)))
      return false;
  return true;
}

// Stores merge at the last one's place and loads at the first one's, so a load's operands must be
// there by then.
static bool may_join(const Merger *merger, NodeId access, NodeVector group) {
  const Graph *graph = merger->builder.graph;
  const Node *node = graph_node(graph, access);
  if (!group.count || group.count == MOST_MERGED)
    return false;
  uint32_t needed = MAX(merger->last_effects[node->operands[PREDICATE]],
                        merger->last_effects[node->operands[INDEX]]);
  return (node->opcode == OP_STORE || needed < merger->positions[group.items[0]]) &&
         excludes_all(graph, access, group);
}

static bool merge(Merger *merger, NodeVector *group) {
  Builder *builder = &merger->builder;
  Graph *graph = builder->graph;
  NodeVector members = *group, predicates = {0};
  *group = (NodeVector){0};
  if (members.count < 2)
    return false;
  bool is_load = node_opcode(graph, members.items[0]) == OP_LOAD;
  NodeId kept = is_load ? members.items[0] : LAST(members);
  Node node = *graph_node(graph, kept);
  builder->location = node.location;
  for (uint32_t index = INDEX; index < node.operand_count; index++) {
    ChoiceVector choices = {0};
    FOR_EACH (member, members)
      PUSH(merger->arena, &choices,
           (Choice){node_operand(graph, *member, PREDICATE), node_operand(graph, *member, index)});
    node.operands[index] = build_choice(builder, choices);
  }
  FOR_EACH (member, members) {
    PUSH(merger->arena, &predicates, node_operand(graph, *member, PREDICATE));
    if (*member != kept && is_load)
      graph_replace(graph, *member, kept);
    else if (*member != kept)
      cancel_effect(graph, *member);
  }
  node.operands[PREDICATE] = build_tree(builder, OP_OR, predicates.items, predicates.count);
  return true;
}

// A store may move past a load that never happens with it. No load moves past a store.
static bool merge_in_memory(Merger *merger, NodeVector accesses) {
  const Graph *graph = merger->builder.graph;
  NodeVector loads = {0}, stores = {0};
  bool changed = false;
  FOR_EACH (access, accesses) {
    if (node_opcode(graph, *access) == OP_STORE) {
      if (!may_join(merger, *access, stores))
        changed |= merge(merger, &stores);
      PUSH(merger->arena, &stores, *access);
      changed |= merge(merger, &loads);
      continue;
    }
    if (!excludes_all(graph, *access, stores))
      changed |= merge(merger, &stores);
    if (accesses.count <= ARRAY_PORTS || !may_join(merger, *access, loads))
      changed |= merge(merger, &loads);
    PUSH(merger->arena, &loads, *access);
  }
  changed |= merge(merger, &loads);
  return merge(merger, &stores) || changed;
}

static void number_nodes(Merger *merger, BlockId block, NodeVector *accesses) {
  const Graph *graph = merger->builder.graph;
  uint32_t position = 0;
  FOR_EACH (id, graph_block(graph, block)->nodes) {
    const Node *node = graph_node(graph, *id);
    merger->positions[*id] = ++position;
    for (uint32_t index = 0; index < node->operand_count; index++)
      if (graph_node(graph, node->operands[index])->block == block)
        merger->last_effects[*id] =
            MAX(merger->last_effects[*id], merger->last_effects[node->operands[index]]);
    if (node_is_access(graph, *id)) {
      merger->last_effects[*id] = position;
      PUSH(merger->arena, &accesses[node->attribute], *id);
    }
  }
}

bool merge_exclusive_accesses(Optimizer *optimizer) {
  Graph *graph = optimizer->graph;
  Arena *arena = optimizer->scratch;
  Merger merger = {arena,
                   {.graph = graph},
                   NEW_ARRAY(arena, uint32_t, graph->nodes.count),
                   NEW_ARRAY(arena, uint32_t, graph->nodes.count)};
  NodeVector *accesses = NEW_ARRAY(arena, NodeVector, graph->memories.count);
  bool changed = false;
  for (BlockId block = 0; block < graph->blocks.count; block++) {
    merger.builder.block = block;
    number_nodes(&merger, block, accesses);
    for (MemoryId memory = 0; memory < graph->memories.count; memory++) {
      // A merged access could go to any part.
      if (memory_allows_rewriting(graph_memory(graph, memory)) &&
          !wishes_split(graph_memory(graph, memory)->wishes))
        changed |= merge_in_memory(&merger, accesses[memory]);
      accesses[memory].count = 0;
    }
  }
  return changed;
}
