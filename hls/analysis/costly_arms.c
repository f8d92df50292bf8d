// In a region, the paths that skip an arm pay for its cycles too. That is weighed against the
// cycles of entering and leaving blocks and, in an innermost loop, against the loss of a pipeline.
#include "analysis/costly_arms.h"

#include "analysis/chances.h"
#include "analysis/induction.h"
#include "analysis/predicates.h"
#include "support/number.h"

#include <math.h>

enum {
  WORTH_OF_REGION = 4, // in cycles
  WORTH_OF_PIPELINE = 8,
  DIVISION_CYCLES = 1000, // enough for the likeliest arm
  MOST_WORDS_IN_LUTS = 64,
  LONGEST_PERIOD = 16,
};

typedef struct {
  const LoopForest *forest;
  uint32_t *depths;   // for each node, the loads in a row within its block that it waits for
  uint32_t *accesses; // for each memory, in the block at hand
} Weigher;

static bool takes_a_port(const Graph *graph, NodeId id) {
  if (!node_is_access(graph, id))
    return false;
  const Memory *memory = graph_memory(graph, graph_node(graph, id)->attribute);
  return memory->kind == MEMORY_ARGUMENT || memory->length > MOST_WORDS_IN_LUTS;
}

static bool is_in_innermost_loop(const LoopForest *forest, BlockId block) {
  return forest->innermost[block] && !forest->innermost[block]->children.count;
}

// A pipeline hides delay, but not the use of ports.
static double block_cycles(Weigher *weigher, BlockId block) {
  const Graph *graph = weigher->forest->graph;
  NodeVector nodes = graph_block(graph, block)->nodes;
  uint32_t delay = 0, most_accesses = 0;
  FOR_EACH (id, nodes) {
    const Node *node = graph_node(graph, *id);
    uint32_t *depth = &weigher->depths[*id];
    for (uint32_t index = 0; index < node->operand_count; index++)
      if (graph_node(graph, node->operands[index])->block == block)
        *depth = MAX(*depth, weigher->depths[node->operands[index]]);
    if (takes_a_port(graph, *id)) {
      *depth += node->opcode == OP_LOAD;
      weigher->accesses[node->attribute]++;
      most_accesses = MAX(most_accesses, weigher->accesses[node->attribute]);
    }
    if (opcode_is_divide(node->opcode) && !node_is_constant(graph, node->operands[1]))
      *depth = DIVISION_CYCLES;
    delay = MAX(delay, *depth);
  }
  FOR_EACH (id, nodes)
    if (node_is_access(graph, *id))
      weigher->accesses[graph_node(graph, *id)->attribute] = 0;
  return fmax((double)most_accesses / ARRAY_PORTS,
              is_in_innermost_loop(weigher->forest, block) ? 0 : delay);
}

// Whether a value is a loop's counter, from a known start, modulo a small number.
static bool has_short_period(const LoopForest *forest, const Loop *loop, NodeId value) {
  const Graph *graph = forest->graph;
  uint64_t period = 0;
  int64_t offset;
  uint32_t position;
  if (node_opcode(graph, value) == OP_ZERO_EXTEND)
    value = node_operand(graph, value, 0);
  const Node *node = graph_node(graph, value);
  if (node->opcode == OP_SLICE)
    period = UINT64_C(1) << MIN(node->attribute + node->width, 63U);
  else if (node->opcode == OP_REMAINDER || node->opcode == OP_SIGNED_REMAINDER)
    node_as_unsigned(graph, node->operands[1], &period);
  return period && period <= LONGEST_PERIOD &&
         loop_find_parameter(graph, loop, strip_offset(graph, node->operands[0], &offset),
                             &position) &&
         induction_step(graph, loop, position) &&
         node_is_constant(graph, loop_first_value(graph, loop, position));
}

// A branch such as `i % 4 == 0` is gone once the loop is unrolled, for which it must be one block.
static bool unrolling_decides(const LoopForest *forest, BlockId arm) {
  const Graph *graph = forest->graph;
  NodeId predicate = node_operand(graph, forest->incoming[arm].items[0], PREDICATE);
  Literals literals = condition_literals(graph, predicate, true);
  NodeId test = literals.items[0].node;
  if (node_opcode(graph, test) == OP_EQUAL && node_is_constant(graph, node_operand(graph, test, 1)))
    test = node_operand(graph, test, 0);
  return literals.count == 1 && is_in_innermost_loop(forest, arm) &&
         has_short_period(forest, forest->innermost[arm], test);
}

// An arm's cycles are those of its longest path. The costly arms within it count for nothing.
bool *find_costly_arms(Arena *arena, const LoopForest *forest) {
  const Graph *graph = forest->graph;
  Weigher weigher = {forest, NEW_ARRAY(arena, uint32_t, graph->nodes.count),
                     NEW_ARRAY(arena, uint32_t, graph->memories.count)};
  const double *chances = exit_chances(arena, forest);
  double *sequels = NEW_ARRAY(arena, double, graph->blocks.count),
         *longest_arms = NEW_ARRAY(arena, double, graph->blocks.count);
  bool *is_costly = NEW_ARRAY(arena, bool, graph->blocks.count);
  FOR_EACH_REVERSE (block, forest->dominators.order) {
    BlockId parent = forest->dominators.parent[*block];
    if (*block == ENTRY_BLOCK || forest->innermost[*block] != forest->innermost[parent])
      continue;
    double own = block_cycles(&weigher, *block), chance = 0;
    double cycles = own + longest_arms[*block] + sequels[*block];
    FOR_EACH (edge, forest->incoming[*block])
      chance += chances[*edge];
    double worth = is_in_innermost_loop(forest, *block) ? WORTH_OF_PIPELINE : WORTH_OF_REGION;
    is_costly[*block] = own >= DIVISION_CYCLES ||
                        ((1 - chance) * cycles > worth && !unrolling_decides(forest, *block));
    if (is_costly[*block])
      continue;
    if (chance < 1)
      longest_arms[parent] = fmax(longest_arms[parent], cycles);
    else
      sequels[parent] += cycles;
  }
  return is_costly;
}
