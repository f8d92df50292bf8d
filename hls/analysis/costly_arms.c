// In a region, the paths that skip an arm pay for its cycles too. That is weighed against the
// cycles of entering and leaving blocks and, in an innermost loop, against the loss of a pipeline.
#include "analysis/costly_arms.h"

#include "analysis/chances.h"
#include "analysis/induction.h"
#include "analysis/linear.h"
#include "analysis/post_dominators.h"
#include "analysis/predicates.h"
#include "analysis/traffic.h"
#include "analysis/usual_way.h"
#include "support/number.h"

#include <math.h>

#define NEARLY_ALWAYS 0.9
#define RARELY 0.1

enum {
  COST_OF_LEAVING = 6, // a pipeline for an arm, and coming back
  WORTH_OF_REGION = 4, // in cycles
  WORTH_OF_PIPELINE = 8,
  MOST_WORDS_IN_LUTS = 64,
  LONGEST_PERIOD = 16,
};

typedef struct {
  const LoopForest *forest;
  uint32_t *depths;   // for each node, the cycles within its block that it waits for
  uint32_t *accesses; // for each memory, in the block at hand
  bool *is_carried;
  Linearity linearity;
} Weigher;

static bool takes_a_port(const Graph *graph, NodeId id) {
  if (!node_is_access(graph, id))
    return false;
  const Memory *memory = graph_memory(graph, graph_node(graph, id)->attribute);
  return memory->kind == MEMORY_ARGUMENT || memory->length > MOST_WORDS_IN_LUTS;
}

static bool is_long_division(const Graph *graph, NodeId id) {
  return opcode_is_divide(node_opcode(graph, id)) &&
         !node_is_constant(graph, node_operand(graph, id, 1));
}

static bool is_in_innermost_loop(const LoopForest *forest, BlockId block) {
  return forest->innermost[block] && !forest->innermost[block]->children.count;
}

// Marks the values of an innermost loop that may wait for the iteration before: those made from a
// parameter that is no counter, or from a written word whose place does not follow the counter.
static void find_carried(Weigher *weigher, const Loop *loop) {
  const Graph *graph = weigher->forest->graph;
  bool *is_carried = weigher->is_carried;
  FOR_EACH (block, loop->blocks) {
    NodeVector parameters = graph_block(graph, *block)->parameters;
    for (uint32_t position = 0; position < parameters.count; position++)
      FOR_EACH (edge, weigher->forest->incoming[*block])
        is_carried[parameters.items[position]] |=
            *block == loop->header
                ? !induction_step(graph, loop, position)
                : is_carried[node_operand(graph, *edge, FIRST_ARGUMENT + position)];
    FOR_EACH (id, graph_block(graph, *block)->nodes) {
      const Node *node = graph_node(graph, *id);
      for (uint32_t index = 0; index < node->operand_count; index++)
        is_carried[*id] |= is_carried[node->operands[index]] &&
                           loop_defines(weigher->forest, loop, node->operands[index]);
      is_carried[*id] |=
          node->opcode == OP_LOAD && !graph_memory(graph, node->attribute)->is_read_only &&
          !linear_is_affine_in(weigher->forest, access_form(&weigher->linearity, *id), loop);
    }
  }
}

static uint32_t node_cycles(const Graph *graph, NodeId id) {
  enum { QUOTIENT_BITS_A_CYCLE = 3 };
  const Node *node = graph_node(graph, id);
  if (is_long_division(graph, id))
    return 1 + (node->width / QUOTIENT_BITS_A_CYCLE);
  return node->opcode == OP_LOAD && takes_a_port(graph, id);
}

// A pipeline hides delay that is on no recurrence, but not the use of ports.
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
    if (weigher->is_carried[*id] || !is_in_innermost_loop(weigher->forest, block))
      *depth += node_cycles(graph, *id);
    delay = MAX(delay, *depth);
    if (takes_a_port(graph, *id)) {
      weigher->accesses[node->attribute]++;
      most_accesses = MAX(most_accesses, weigher->accesses[node->attribute]);
    }
  }
  FOR_EACH (id, nodes)
    if (node_is_access(graph, *id))
      weigher->accesses[graph_node(graph, *id)->attribute] = 0;
  return fmax((double)most_accesses / ARRAY_PORTS, delay);
}

// Outside pipelines, a division is not worth doing on speculation unless it is known to be likely.
static bool must_be_skipped(const LoopForest *forest, BlockId block) {
  FOR_EACH (node, graph_block(forest->graph, block)->nodes)
    if (is_long_division(forest->graph, *node))
      return !is_in_innermost_loop(forest, block);
  return false;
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
  if (node_is_case(graph, test))
    test = node_operand(graph, test, 0);
  return literals.count == 1 && is_in_innermost_loop(forest, arm) &&
         has_short_period(forest, forest->innermost[arm], test);
}

// The chance that a block runs, given that its dominator does.
static double chance_of_arm(const LoopForest *forest, const double *chances, BlockId block) {
  enum { PARTS = 1000000 };
  const Graph *graph = forest->graph;
  double chance = 0;
  if (graph_has_traffic(graph)) {
    chance = block_runs(graph, block) / block_runs(graph, forest->dominators.parent[block]);
    return round(chance * PARTS) / PARTS;
  }
  FOR_EACH (edge, forest->incoming[block])
    chance += chances[*edge];
  return chance;
}

// An arm that is known to be rare costs no pipeline, which opt/isolate_rare_arms.c keeps.
static bool is_costly_arm(const LoopForest *forest, BlockId block, double chance, double cycles) {
  bool is_known = graph_has_traffic(forest->graph),
       is_pipelined = is_in_innermost_loop(forest, block);
  double worth = is_pipelined ? WORTH_OF_PIPELINE : WORTH_OF_REGION;
  if (is_known && is_pipelined && chance < RARELY &&
      loop_has_rare_arms(forest, forest->innermost[block]))
    worth = 1 + (chance * COST_OF_LEAVING);
  return (must_be_skipped(forest, block) && !(is_known && chance >= NEARLY_ALWAYS)) ||
         ((1 - chance) * cycles > worth && !unrolling_decides(forest, block));
}

// An arm's cycles are those of its longest path. The costly arms within it count for nothing.
bool *find_costly_arms(Arena *arena, const LoopForest *forest) {
  const Graph *graph = forest->graph;
  Weigher weigher = {forest, NEW_ARRAY(arena, uint32_t, graph->nodes.count),
                     NEW_ARRAY(arena, uint32_t, graph->memories.count),
                     NEW_ARRAY(arena, bool, graph->nodes.count), linearity_begin(arena, forest)};
  FOR_EACH (loop, forest->loops)
    if (!(*loop)->children.count && (*loop)->blocks.count > 1)
      find_carried(&weigher, *loop);
  const double *chances = exit_chances(arena, forest);
  double *sequels = NEW_ARRAY(arena, double, graph->blocks.count),
         *longest_arms = NEW_ARRAY(arena, double, graph->blocks.count);
  bool *is_costly = NEW_ARRAY(arena, bool, graph->blocks.count);
  FOR_EACH_REVERSE (block, forest->dominators.order) {
    BlockId parent = forest->dominators.parent[*block];
    if (*block == ENTRY_BLOCK || forest->innermost[*block] != forest->innermost[parent])
      continue;
    double chance = chance_of_arm(forest, chances, *block);
    double cycles = block_cycles(&weigher, *block) + longest_arms[*block] + sequels[*block];
    is_costly[*block] = is_costly_arm(forest, *block, chance, cycles);
    if (is_costly[*block])
      continue;
    if (chance < 1)
      longest_arms[parent] = fmax(longest_arms[parent], cycles);
    else
      sequels[parent] += cycles;
  }
  return is_costly;
}

static bool is_slow(const Graph *graph, NodeId id) {
  const Node *node = graph_node(graph, id);
  if (node->opcode == OP_LOAD)
    return takes_a_port(graph, id);
  return node->opcode == OP_STORE || node->opcode == OP_APPLY || opcode_is_divide(node->opcode) ||
         (opcode_is_multiply(node->opcode) && !node_is_constant(graph, node->operands[1]));
}

// What only the last iteration of a loop skips is no arm.
static bool is_arm(const LoopForest *forest, const PostDominators *after, BlockId block) {
  const Loop *loop = forest->innermost[block];
  if (loop && loop->back_edges.count == 1 &&
      dominates(&forest->dominators, block, loop_latch(forest->graph, loop)))
    return false;
  return block != ENTRY_BLOCK && !post_dominates(after, block, forest->dominators.parent[block]);
}

bool *find_slow_arms(Arena *arena, const LoopForest *forest) {
  const Graph *graph = forest->graph;
  PostDominators after = post_dominators_find(arena, graph);
  bool *is_costly = NEW_ARRAY(arena, bool, graph->blocks.count);
  FOR_EACH_REVERSE (block, forest->dominators.order) {
    BlockId parent = forest->dominators.parent[*block];
    FOR_EACH (node, graph_block(graph, *block)->nodes)
      is_costly[*block] |= is_slow(graph, *node);
    if (is_arm(forest, &after, *block))
      continue;
    if (is_costly[*block] && parent != NO_BLOCK) // which may be the start of an arm
      is_costly[parent] |= forest->innermost[parent] == forest->innermost[*block];
    is_costly[*block] = false;
  }
  return is_costly;
}
