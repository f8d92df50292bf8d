// Puts a routine's body in the place of each application that gains nothing from a shared unit.
// Logic in place chains with its neighbours, and loses what constants and unused bits make
// needless.
#include "analysis/governed.h"
#include "analysis/loops.h"
#include "ir/routine.h"
#include "opt/passes.h"
#include "support/number.h"

enum {
  MOST_EXPANDED_ON_CYCLE = 2, // a longer recurrence leaves time for units to be shared
  INTERVAL_FOR_UNITS = 4,     // and so does a plan that slows the loop down this far
  MOST_NODES_BY_PLAN = 6000,  // beyond this, a plan that shares nothing is not worth its trial
  PARAMETER_BITS = 64,
};

typedef struct {
  Arena *arena;
  const Graph *graph;
  const Plan *plan;
  bool *is_expanded;        // for each node
  uint64_t *reads, *feeds;  // for each node, sets of its block's parameters
  NodeVector *applications; // of each routine
  bool *is_full_rate;       // for each block: a pipeline that may start an iteration each cycle
  Map *loads;               // for each routine, of its expanded bodies
} Expansion;

static uint64_t parameter_bit(uint32_t position) {
  return UINT64_C(1) << position % PARAMETER_BITS;
}

// A node is on a recurrence if it reads a parameter and feeds that one's next value.
static void trace_parameters(Expansion *expansion, BlockId id) {
  const Graph *graph = expansion->graph;
  const Block *block = graph_block(graph, id);
  NodeId jump = block_self_jump(graph, id);
  for (uint32_t position = 0; position < block->parameters.count; position++) {
    expansion->reads[block->parameters.items[position]] = parameter_bit(position);
    expansion->feeds[node_operand(graph, jump, FIRST_ARGUMENT + position)] |=
        parameter_bit(position);
  }
  FOR_EACH (node, block->nodes)
    for (uint32_t index = 0; index < graph_node(graph, *node)->operand_count; index++)
      if (graph_node(graph, node_operand(graph, *node, index))->block == id)
        expansion->reads[*node] |= expansion->reads[node_operand(graph, *node, index)];
  FOR_EACH_REVERSE (node, block->nodes)
    for (uint32_t index = 0; index < graph_node(graph, *node)->operand_count; index++)
      if (graph_node(graph, node_operand(graph, *node, index))->block == id)
        expansion->feeds[node_operand(graph, *node, index)] |= expansion->feeds[*node];
}

static uint64_t cycles_through(const Expansion *expansion, NodeId node) {
  return node_opcode(expansion->graph, node) == OP_APPLY
             ? expansion->reads[node] & expansion->feeds[node]
             : 0;
}

// A unit's registers would lengthen a recurrence. Returns whether any application is on one.
static bool expand_recurrences(Expansion *expansion, BlockId id) {
  NodeVector nodes = graph_block(expansion->graph, id)->nodes;
  uint32_t counts[PARAMETER_BITS] = {0};
  uint64_t cycles = 0, long_cycles = 0;
  trace_parameters(expansion, id);
  FOR_EACH (node, nodes)
    for (uint64_t rest = cycles_through(expansion, *node); rest; rest &= rest - 1) {
      uint32_t position = trailing_zeros(rest);
      cycles |= parameter_bit(position);
      long_cycles |= ++counts[position] > MOST_EXPANDED_ON_CYCLE ? parameter_bit(position) : 0;
    }
  FOR_EACH (node, nodes) {
    uint64_t own = cycles_through(expansion, *node);
    expansion->is_expanded[*node] = own && !(own & long_cycles);
  }
  return cycles;
}

static bool lacks_ports(const Expansion *expansion, BlockId id) {
  const Graph *graph = expansion->graph;
  Map counts = {0};
  FOR_EACH (access, graph_block(graph, id)->nodes) {
    if (!node_is_access(graph, *access))
      continue;
    MemoryId memory = graph_node(graph, *access)->attribute;
    bool needs_port = graph_memory(graph, memory)->kind == MEMORY_ARGUMENT ||
                      node_opcode(graph, *access) == OP_STORE;
    if (needs_port && ++*map_slot(expansion->arena, &counts, memory + 1) > ARRAY_PORTS)
      return true;
  }
  return false;
}

static LoopPlan plan_of(const Expansion *expansion, BlockId id) {
  return plan_for_loop(expansion->plan, graph_block(expansion->graph, id)->loop.identity);
}

static void survey_block(Expansion *expansion, BlockId id) {
  const Graph *graph = expansion->graph;
  FOR_EACH (node, graph_block(graph, id)->nodes)
    if (node_opcode(graph, *node) == OP_APPLY)
      PUSH(expansion->arena, &expansion->applications[graph_node(graph, *node)->attribute], *node);
  LoopPlan loop = plan_of(expansion, id);
  if (id != ENTRY_BLOCK && block_self_jump(graph, id) && !loop.is_sequential &&
      loop.least_interval < INTERVAL_FOR_UNITS)
    expansion->is_full_rate[id] = !expand_recurrences(expansion, id) && loop.least_interval <= 1 &&
                                  !lacks_ports(expansion, id);
}

static void expand_by_plan(Expansion *expansion) {
  const Graph *graph = expansion->graph;
  NodeVector chosen = {0};
  uint64_t size = 0;
  for (uint32_t routine = 0; routine < graph->routines.count; routine++)
    FOR_EACH (node, expansion->applications[routine])
      if (!expansion->plan->shares_multipliers ||
          plan_of(expansion, graph_node(graph, *node)->block).keeps_multipliers) {
        PUSH(expansion->arena, &chosen, *node);
        size += graph->routines.items[routine]->nodes.count;
      }
  FOR_EACH (node, chosen)
    expansion->is_expanded[*node] |= size <= MOST_NODES_BY_PLAN;
}

// Whether two of the applications that are left could take turns on a unit.
static bool can_share(const Expansion *expansion, NodeVector applications) {
  BlockId first = NO_BLOCK;
  FOR_EACH (node, applications) {
    if (expansion->is_expanded[*node])
      continue;
    BlockId block = graph_node(expansion->graph, *node)->block;
    if (first != NO_BLOCK && (block != first || !expansion->is_full_rate[block]))
      return true;
    first = block;
  }
  return false;
}

// Whether the scheduler has to count, or to place, the routine's own operations.
static bool must_be_open(const Optimizer *optimizer, const Graph *routine) {
  const Target *target = optimizer->target;
  FOR_EACH (node, graph_block(routine, ENTRY_BLOCK)->nodes)
    if (target->unit_limits[operator_class(target->library, operator_of(routine, *node))])
      return true;
  return optimizer->graph->is_verbatim || target->library->is_stepwise || target->keeps_branches;
}

static NodeId expand_node(Rewriter *rewriter, NodeId old) {
  const Expansion *expansion = rewriter->context;
  const Node *node = graph_node(rewriter->from, old);
  if (!expansion->is_expanded[old])
    return rewrite_unchanged(rewriter, old);
  NodeId arguments[MOST_ROUTINE_ARGUMENTS];
  for (uint32_t index = 0; index < node->operand_count; index++)
    arguments[index] = rewriter_operand(rewriter, old, index);
  limit_growth(rewriter->builder.graph, node->location, "the logic of this operator");
  return build_routine_body(&rewriter->builder, node->routine, arguments,
                            &expansion->loads[node->attribute]);
}

bool expand_routines(Optimizer *optimizer) {
  const Graph *graph = optimizer->graph;
  Arena *arena = optimizer->scratch;
  if (!graph->routines.count)
    return false;
  Expansion expansion = {arena,
                         graph,
                         optimizer->plan,
                         NEW_ARRAY(arena, bool, graph->nodes.count),
                         NEW_ARRAY(arena, uint64_t, graph->nodes.count),
                         NEW_ARRAY(arena, uint64_t, graph->nodes.count),
                         NEW_ARRAY(arena, NodeVector, graph->routines.count),
                         NEW_ARRAY(arena, bool, graph->blocks.count),
                         NEW_ARRAY(arena, Map, graph->routines.count)};
  for (BlockId block = 0; block < graph->blocks.count; block++)
    survey_block(&expansion, block);
  expand_by_plan(&expansion);
  for (uint32_t routine = 0; routine < graph->routines.count; routine++) {
    NodeVector applications = expansion.applications[routine];
    bool is_limited = optimizer->target->unit_limits[UNIT_ROUTINE];
    FOR_EACH (node, applications)
      is_limited |= allocation_of(graph, *node) != NULL;
    bool shares = !must_be_open(optimizer, graph->routines.items[routine]) &&
                  (is_limited || can_share(&expansion, applications));
    bool stays_whole = optimizer->target->is_elastic; // under one handshake
    FOR_EACH (node, applications)
      expansion.is_expanded[*node] =
          !stays_whole && (!shares || (expansion.is_expanded[*node] && !is_limited));
  }
  optimizer_rewrite(optimizer, expand_node, &expansion);
  return false;
}
