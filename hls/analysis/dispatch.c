// The value is traced back through parameters and local memories to its constants.
#include "analysis/dispatch.h"

#include "analysis/traffic.h"
#include "ir/evaluate.h"
#include "support/walks.h"

#include <math.h>

enum { DEEPEST_PREDICATE = 16, MOST_TRACED = 512, EFFORT = 200000 };

typedef struct {
  Arena *arena;
  const LoopForest *forest;
  BlockId block;
  NodeId subject; // what the branch is on
  bool doubts_zeros;
  int32_t effort_left;
  NodeVector pending;
  Dispatch dispatch;
} Tracer;

// Whether a value follows from the subject alone. The first unknown that it meets is the subject.
static bool evaluate_for(Tracer *tracer, NodeId id, uint64_t subject, uint32_t depth,
                         uint64_t *result) {
  const Graph *graph = tracer->forest->graph;
  const Node *node = graph_node(graph, id);
  uint64_t operands[3] = {0};
  uint32_t widths[3] = {0};
  if (node->width > 64 || depth > DEEPEST_PREDICATE || --tracer->effort_left < 0)
    return false;
  if (node->opcode == OP_PARAMETER || node->opcode == OP_LOAD) {
    tracer->subject = tracer->subject ? tracer->subject : id;
    *result = subject;
    return tracer->subject == id;
  }
  if (node_kind(graph, id) == KIND_LEAF || node->opcode == OP_APPLY)
    return node_as_unsigned(graph, id, result);
  for (uint32_t index = 0; index < node->operand_count; index++) {
    widths[index] = node_width(graph, node->operands[index]);
    if (!evaluate_for(tracer, node->operands[index], subject, depth + 1, &operands[index]))
      return false;
  }
  *result = evaluate_narrow(node, operands, widths);
  return true;
}

static NodeId exit_taken(Tracer *tracer, uint64_t subject) {
  const Graph *graph = tracer->forest->graph;
  FOR_EACH (exit, graph_block(graph, tracer->block)->exits) {
    uint64_t is_taken;
    if (!evaluate_for(tracer, node_operand(graph, *exit, PREDICATE), subject, 0, &is_taken))
      return NO_NODE;
    if (is_taken)
      return *exit;
  }
  return NO_NODE;
}

static void add_source(Tracer *tracer, NodeId value, NodeVector causes) {
  uint64_t constant;
  if (node_as_unsigned(tracer->forest->graph, value, &constant))
    PUSH(tracer->arena, &tracer->dispatch, (Consequence){causes, exit_taken(tracer, constant)});
  else
    PUSH(tracer->arena, &tracer->pending, value);
}

// A value that only passes through a shared function is zero for the callers that have none.
static void trace_parameter(Tracer *tracer, NodeId parameter) {
  const Graph *graph = tracer->forest->graph;
  BlockId block = graph_node(graph, parameter)->block;
  uint32_t operand = FIRST_ARGUMENT + parameter_position(graph, parameter);
  bool passes_through = false;
  FOR_EACH (edge, tracer->forest->incoming[block])
    passes_through |= tracer->doubts_zeros && parameter != tracer->subject &&
                      !node_is_constant(graph, node_operand(graph, *edge, operand));
  FOR_EACH (edge, tracer->forest->incoming[block])
    if (!passes_through || !node_is_value(graph, node_operand(graph, *edge, operand), 0))
      add_source(tracer, node_operand(graph, *edge, operand), (NodeVector){edge, 1, 1});
}

static bool trace(Tracer *tracer, const NodeVector *accesses, NodeId value) {
  const Graph *graph = tracer->forest->graph;
  const Node *node = graph_node(graph, value);
  if (node->opcode == OP_PARAMETER && node->block != ENTRY_BLOCK) {
    trace_parameter(tracer, value);
    return true;
  }
  if (node->opcode != OP_LOAD || graph_memory(graph, node->attribute)->kind != MEMORY_LOCAL)
    return false;
  FOR_EACH (store, accesses[node->attribute])
    if (node_opcode(graph, *store) == OP_STORE)
      add_source(tracer, node_operand(graph, *store, STORED_VALUE),
                 graph_block(graph, graph_node(graph, *store)->block)->exits);
  return true;
}

static bool explains_every_exit(const Tracer *tracer) {
  Map is_explained = {0};
  FOR_EACH (consequence, tracer->dispatch)
    *map_slot(tracer->arena, &is_explained, consequence->effect) = true;
  return !map_get(&is_explained, NO_NODE) &&
         is_explained.count == graph_block(tracer->forest->graph, tracer->block)->exits.count;
}

static Dispatch trace_subject(Tracer tracer, const NodeVector *accesses) {
  Map is_traced = {0};
  PUSH(tracer.arena, &tracer.pending, tracer.subject);
  while (tracer.pending.count) {
    NodeId value = POP(&tracer.pending);
    if (!(*map_slot(tracer.arena, &is_traced, value))++ &&
        (is_traced.count > MOST_TRACED || !trace(&tracer, accesses, value)))
      return (Dispatch){0};
  }
  return explains_every_exit(&tracer) ? tracer.dispatch : (Dispatch){0};
}

Dispatch find_dispatch(Arena *arena, const LoopForest *forest, const NodeVector *accesses,
                       BlockId block) {
  Tracer tracer = {arena, forest, block, .doubts_zeros = true, .effort_left = EFFORT};
  if (!exit_taken(&tracer, 0) || !tracer.subject)
    return (Dispatch){0};
  Dispatch dispatch = trace_subject(tracer, accesses);
  tracer.doubts_zeros = false;
  return dispatch.count ? dispatch : trace_subject(tracer, accesses);
}

// The walk forks at a cause: it goes on into the function, to end at the dispatch, and also starts
// again from where that will lead. For this, each exit of a dispatch is a node after the blocks.
typedef struct {
  Arena *arena;
  const LoopForest *forest;
  uint32_t *numbers;   // of those exits
  NodeVector *effects; // for each exit
} Forks;

static void add_hops(const Forks *forks, HopVector *hops, NodeId exit, double chance) {
  BlockId target = graph_node(forks->forest->graph, exit)->attribute;
  PUSH(forks->arena, hops, (Hop){forks->forest->dominators.position[target], chance});
  FOR_EACH (effect, forks->effects[exit])
    PUSH(forks->arena, hops, (Hop){forks->numbers[*effect], chance});
}

static const double *walk_with_forks(const Forks *forks, const Dispatch *dispatches) {
  const Graph *graph = forks->forest->graph;
  const Dominators *dominators = &forks->forest->dominators;
  uint32_t count = dominators->order.count;
  FOR_EACH (block, dominators->order)
    FOR_EACH (consequence, dispatches[*block]) {
      if (!forks->numbers[consequence->effect])
        forks->numbers[consequence->effect] = count++;
      FOR_EACH (cause, consequence->causes)
        PUSH(forks->arena, &forks->effects[*cause], consequence->effect);
    }
  HopVector *hops = NEW_ARRAY(forks->arena, HopVector, count);
  FOR_EACH (block, dominators->order) {
    double runs = block_runs(graph, *block);
    FOR_EACH (exit, graph_block(graph, *block)->exits)
      if (forks->numbers[*exit])
        add_hops(forks, &hops[forks->numbers[*exit]], *exit, 1);
      else
        add_hops(forks, &hops[dominators->position[*block]], *exit,
                 graph_node(graph, *exit)->traffic / runs);
  }
  return walk_visits(forks->arena, hops, count, true);
}

double *dispatch_traffic(Arena *arena, const LoopForest *forest, const Dispatch *dispatches) {
  enum { PARTS = 100 };
  const Graph *graph = forest->graph;
  Forks forks = {arena, forest, NEW_ARRAY(arena, uint32_t, graph->nodes.count),
                 NEW_ARRAY(arena, NodeVector, graph->nodes.count)};
  const double *visits = walk_with_forks(&forks, dispatches);
  if (!visits)
    return NULL;
  double *traffic = NEW_ARRAY(arena, double, graph->nodes.count);
  FOR_EACH (block, forest->dominators.order) {
    NodeVector exits =
        dispatches[*block].count ? graph_block(graph, *block)->exits : (NodeVector){0};
    double total = 0;
    FOR_EACH (exit, exits)
      total += visits[forks.numbers[*exit]];
    if (fabs(visits[forest->dominators.position[*block]] - total) * PARTS < total)
      FOR_EACH (exit, exits)
        traffic[*exit] = visits[forks.numbers[*exit]];
  }
  return traffic;
}
