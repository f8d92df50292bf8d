// Moves what a loop does not change to the block before it, from inner loops outward.
#include "analysis/loop_accesses.h"
#include "opt/passes.h"

typedef struct {
  Graph *graph;
  LoopForest forest;
  Linearity linearity;
  NodeVector *accesses; // of the loop at hand
} Hoister;

static bool is_undisturbed(Hoister *hoister, const Loop *loop, NodeId load) {
  enum { MOST_ACCESSES = 512 };
  const Graph *graph = hoister->graph;
  const Memory *memory = graph_memory(graph, graph_node(graph, load)->attribute);
  NodeVector accesses = hoister->accesses[graph_node(graph, load)->attribute];
  // A recorded subscript ties a load to its place among the stores.
  if (!memory_allows_speculation(memory) || memory->is_read_only ||
      graph_node(graph, load)->subscript || accesses.count > MOST_ACCESSES)
    return memory_allows_speculation(memory) && memory->is_read_only;
  FOR_EACH (access, accesses)
    if (node_opcode(graph, *access) == OP_STORE &&
        linear_may_equal_during(&hoister->linearity, loop, access_form(&hoister->linearity, load),
                                access_form(&hoister->linearity, *access)))
      return false;
  return true;
}

static bool is_invariant(Hoister *hoister, const Loop *loop, NodeId id) {
  const Node *node = graph_node(hoister->graph, id);
  if (!node->width)
    return false;
  for (uint32_t index = node->opcode == OP_LOAD ? INDEX : 0; index < node->operand_count; index++)
    if (loop_defines(&hoister->forest, loop, node->operands[index]))
      return false;
  return node->opcode != OP_LOAD || is_undisturbed(hoister, loop, id);
}

static bool hoist_from_block(Hoister *hoister, const Loop *loop, BlockId block) {
  Graph *graph = hoister->graph;
  BlockId preheader = loop_preheader(graph, loop);
  NodeId always = build_bit(&(Builder){graph, preheader, NOWHERE}, true);
  NodeVector *nodes = &graph_block(graph, block)->nodes;
  uint32_t kept = 0, count = nodes->count;
  FOR_EACH (id, *nodes) {
    if (!is_invariant(hoister, loop, *id)) {
      nodes->items[kept++] = *id;
      continue;
    }
    graph_node(graph, *id)->block = preheader;
    if (node_opcode(graph, *id) == OP_LOAD)
      graph_node(graph, *id)->operands[PREDICATE] = always;
    PUSH(graph->arena, &graph_block(graph, preheader)->nodes, *id);
  }
  nodes->count = kept;
  return kept < count;
}

bool hoist_invariants(Optimizer *optimizer) {
  Hoister hoister = {.graph = optimizer->graph,
                     .forest = loops_find(optimizer->scratch, optimizer->graph)};
  hoister.linearity = linearity_begin(optimizer->scratch, &hoister.forest);
  bool changed = false;
  FOR_EACH_REVERSE (each, hoister.forest.loops) {
    const Loop *loop = *each;
    if (!loop_has_preheader(&hoister.forest, loop))
      continue;
    hoister.accesses = loop_accesses(optimizer->scratch, &hoister.forest, loop);
    FOR_EACH (block, loop->blocks)
      if (hoister.forest.innermost[*block] == loop)
        changed |= hoist_from_block(&hoister, loop, *block);
  }
  return changed;
}
