#include "analysis/lanes.h"

#include "analysis/induction.h"
#include "analysis/loop_accesses.h"
#include "analysis/reordering.h"

static bool spread_in_block(const Graph *graph, const Loop *loop, BlockId id,
                            const NodeVector *accesses, bool *differs) {
  const Block *block = graph_block(graph, id);
  bool has_spread = false;
  FOR_EACH (each, block->nodes) {
    const Node *node = graph_node(graph, *each);
    differs[*each] |= !node->width || (node->opcode == OP_LOAD &&
                                       accesses_include_store(graph, accesses[node->attribute]));
    for (uint32_t index = 0; index < node->operand_count; index++)
      differs[*each] |= differs[node->operands[index]];
  }
  FOR_EACH (exit, block->exits) {
    const Node *node = graph_node(graph, *exit);
    NodeVector parameters = graph_block(graph, node->attribute)->parameters;
    for (uint32_t index = 0; id != loop_latch(graph, loop) && index < parameters.count; index++) {
      bool is_new =
          differs[node->operands[FIRST_ARGUMENT + index]] && !differs[parameters.items[index]];
      differs[parameters.items[index]] |= is_new;
      has_spread |= is_new;
    }
  }
  return has_spread;
}

static bool uses_any(const Graph *graph, NodeVector nodes, const bool *is_marked) {
  FOR_EACH (id, nodes)
    for (uint32_t index = 0; index < graph_node(graph, *id)->operand_count; index++)
      if (is_marked[node_operand(graph, *id, index)])
        return true;
  return false;
}

static bool has_one_control(Arena *arena, const Graph *graph, const Loop *loop,
                            const bool *differs) {
  NodeVector parameters = graph_block(graph, loop->header)->parameters;
  bool *is_carried = NEW_ARRAY(arena, bool, graph->nodes.count);
  for (uint32_t position = 0; position < parameters.count; position++)
    is_carried[parameters.items[position]] = !induction_step(graph, loop, position);
  FOR_EACH (id, loop->blocks) {
    const Block *block = graph_block(graph, *id);
    if (*id == loop_latch(graph, loop))
      continue;
    if (uses_any(graph, block->nodes, is_carried) || uses_any(graph, block->exits, is_carried))
      return false;
    FOR_EACH (exit, block->exits)
      if (differs[node_operand(graph, *exit, PREDICATE)])
        return false;
  }
  return true;
}

const bool *find_lane_values(Linearity *linearity, const Loop *loop, uint64_t lanes) {
  const LoopForest *forest = linearity->forest;
  const Graph *graph = forest->graph;
  uint64_t trips = loop_facts(graph, loop)->trip_count;
  if (!loop->children.count || !loop_is_counted(forest, loop) || trips < lanes)
    return NULL;
  const NodeVector *accesses = loop_accesses(linearity->arena, forest, loop);
  bool *differs = NEW_ARRAY(linearity->arena, bool, graph->nodes.count);
  FOR_EACH (parameter, graph_block(graph, loop->header)->parameters)
    differs[*parameter] = true;
  for (bool has_spread = true; has_spread;) {
    has_spread = false;
    FOR_EACH (block, loop->blocks)
      has_spread |= spread_in_block(graph, loop, *block, accesses, differs);
  }
  return has_one_control(linearity->arena, graph, loop, differs) &&
                 iterations_may_interleave(linearity, loop, lanes)
             ? differs
             : NULL;
}
