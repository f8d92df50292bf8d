// The value is traced back through parameters and local memories to its constants.
#include "analysis/dispatch.h"

#include "ir/evaluate.h"

enum { DEEPEST_PREDICATE = 16, MOST_TRACED = 512, EFFORT = 200000 };

typedef struct {
  Arena *arena;
  const LoopForest *forest;
  BlockId block;
  NodeId subject; // what the branch is on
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
  uint32_t operand = FIRST_ARGUMENT;
  while (graph_block(graph, block)->parameters.items[operand - FIRST_ARGUMENT] != parameter)
    operand++;
  bool passes_through = false;
  FOR_EACH (edge, tracer->forest->incoming[block])
    passes_through |= parameter != tracer->subject &&
                      !node_is_constant(graph, node_operand(graph, *edge, operand));
  FOR_EACH (edge, tracer->forest->incoming[block])
    if (!passes_through || !node_is_value(graph, node_operand(graph, *edge, operand), 0))
      add_source(tracer, node_operand(graph, *edge, operand), (NodeVector){edge, 1, 1});
}

static bool trace(Tracer *tracer, const NodeVector *stores, NodeId value) {
  const Graph *graph = tracer->forest->graph;
  const Node *node = graph_node(graph, value);
  if (node->opcode == OP_PARAMETER && node->block != ENTRY_BLOCK) {
    trace_parameter(tracer, value);
    return true;
  }
  if (node->opcode != OP_LOAD || graph_memory(graph, node->attribute)->kind != MEMORY_LOCAL)
    return false;
  FOR_EACH (store, stores[node->attribute])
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

Dispatch find_dispatch(Arena *arena, const LoopForest *forest, const NodeVector *stores,
                       BlockId block) {
  Tracer tracer = {.arena = arena, .forest = forest, .block = block, .effort_left = EFFORT};
  if (!exit_taken(&tracer, 0) || !tracer.subject)
    return (Dispatch){0};
  Map is_traced = {0};
  PUSH(arena, &tracer.pending, tracer.subject);
  while (tracer.pending.count) {
    NodeId value = POP(&tracer.pending);
    if (!(*map_slot(arena, &is_traced, value))++ &&
        (is_traced.count > MOST_TRACED || !trace(&tracer, stores, value)))
      return (Dispatch){0};
  }
  return explains_every_exit(&tracer) ? tracer.dispatch : (Dispatch){0};
}
