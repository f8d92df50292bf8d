#include "schedule/block_problem.h"

#include "analysis/loops.h"
#include "analysis/predicates.h"

typedef struct {
  Arena *arena;
  ProblemMaker *maker;
  BlockId block;
  bool is_pipelined;
  BlockProblem result;
  IndexVector effects; // that must not happen in vain
} Making;

static uint32_t add_operation(Making *making, NodeId node, Operation operation) {
  PUSH(making->arena, &making->result.problem.operations, operation);
  PUSH(making->arena, &making->result.nodes, node);
  return making->maker->operation_of[node] = making->result.nodes.count - 1;
}

static void add_edge(Making *making, Edge edge) {
  PUSH(making->arena, &making->result.problem.edges, edge);
}

static bool is_operation(const Making *making, NodeId value) {
  const Node *node = graph_node(making->maker->graph, value);
  return node->block == making->block && (making->is_pipelined || node->opcode != OP_PARAMETER);
}

static void add_data_edge(Making *making, NodeId source, uint32_t to, Picoseconds overlap) {
  uint32_t from = making->maker->operation_of[source];
  const Operation *operations = making->result.problem.operations.items;
  // Logic is packed only with logic of its own, never with a shared unit or a RAM.
  bool is_packed = !operations[from].is_opaque && !operations[to].is_opaque;
  add_edge(making, (Edge){from, to, operations[from].latency, 0, true, is_packed ? overlap : 0});
}

static void add_operand(Making *making, NodeId value, uint32_t to, Picoseconds overlap) {
  NodeVector sources = sources_of(&making->maker->finder, value);
  FOR_EACH (source, sources)
    if (is_operation(making, *source))
      add_data_edge(making, *source, to, overlap);
}

static void add_node(Making *making, NodeId id) {
  const Graph *graph = making->maker->graph;
  const Allocation *allocation = making->maker->allocation;
  const Node *node = graph_node(graph, id);
  bool is_effect = node_kind(graph, id) == KIND_EFFECT;
  uint32_t operation = add_operation(making, id, allocation->of_node[id]);
  for (uint32_t index = 0; index < node->operand_count; index++)
    add_operand(making, node->operands[index], operation,
                is_effect ? 0 : graph_costs_overlap(&allocation->costs, id, index));
  if (is_effect &&
      (!node->width || !memory_allows_speculation(graph_memory(graph, node->attribute))))
    PUSH(making->arena, &making->effects, operation);
}

// An exit waits only for the effects and values of its own paths, so short paths leave early.
static void add_exit(Making *making, NodeId id) {
  enum { MOST_PAIRS = 4096 };
  const ProblemMaker *maker = making->maker;
  const Graph *graph = maker->graph;
  const Node *exit = graph_node(graph, id);
  uint32_t operation = add_operation(making, id, maker->allocation->of_node[id]);
  for (uint32_t index = 0; index < exit->operand_count; index++)
    add_operand(making, exit->operands[index], operation, 0);
  FOR_EACH (value, maker->live[exit->attribute])
    if (is_operation(making, *value)) {
      uint32_t from = maker->operation_of[*value];
      add_edge(making, (Edge){.from = from,
                              .to = operation,
                              .latency = making->result.problem.operations.items[from].latency});
    }
  bool tells_apart =
      (uint64_t)making->effects.count * graph_block(graph, making->block)->exits.count <=
      MOST_PAIRS;
  FOR_EACH (effect, making->effects)
    if (!tells_apart ||
        !predicates_exclude(graph, exit->operands[PREDICATE],
                            node_operand(graph, making->result.nodes.items[*effect], PREDICATE)))
      add_edge(making, (Edge){.from = *effect, .to = operation});
}

// The next iteration starts on speculation, but its effects wait for this decision.
static void add_decision(Making *making, NodeId jump) {
  Operation decide = {.resource = NO_RESOURCE,
                      .occupancy = 1,
                      .input_delay = making->maker->allocation->gate_delay};
  uint32_t operation = add_operation(making, jump, decide);
  add_operand(making, node_operand(making->maker->graph, jump, PREDICATE), operation, 0);
  FOR_EACH (effect, making->effects)
    add_edge(making, (Edge){.from = operation, .to = *effect, .latency = 1, .distance = 1});
}

static void add_body(Making *making, NodeId self_jump) {
  const ProblemMaker *maker = making->maker;
  const Block *block = graph_block(maker->graph, making->block);
  making->result.problem.budget = maker->budget;
  FOR_EACH (resource, maker->allocation->resources)
    PUSH(making->arena, &making->result.problem.limits, resource->limit);
  FOR_EACH (node, block->nodes)
    if (node_kind(maker->graph, *node) != KIND_WIRING)
      add_node(making, *node);
  order_accesses(making->arena, maker, &making->result, making->is_pipelined);
  FOR_EACH (exit, block->exits)
    (*exit == self_jump ? add_decision : add_exit)(making, *exit);
  making->result.first_carry = making->result.nodes.count;
}

BlockProblem sequential_problem(Arena *arena, ProblemMaker *maker, BlockId block) {
  Making making = {.arena = arena, .maker = maker, .block = block};
  add_body(&making, NO_NODE);
  problem_finish(arena, &making.result.problem);
  return making.result;
}

static int64_t *gather_priorities(const Making *making) {
  NodeVector nodes = making->result.nodes;
  int64_t *priorities = NEW_ARRAY(making->arena, int64_t, nodes.count);
  for (uint32_t index = 0; index < nodes.count; index++)
    priorities[index] = making->maker->priorities[nodes.items[index]];
  return priorities;
}

BlockProblem pipelined_problem(Arena *arena, ProblemMaker *maker, BlockId block,
                               const bool *is_bypassed) {
  Making making = {.arena = arena, .maker = maker, .block = block, .is_pipelined = true};
  const Graph *graph = maker->graph;
  NodeVector parameters = graph_block(graph, block)->parameters;
  NodeId jump = block_self_jump(graph, block);
  Picoseconds gate = maker->allocation->gate_delay;
  FOR_EACH (parameter, parameters)
    add_operation(&making, *parameter,
                  (Operation){.resource = NO_RESOURCE,
                              .occupancy = 1,
                              .input_delay = is_bypassed[*parameter] ? gate : 0,
                              .width = node_width(graph, *parameter)});
  add_body(&making, jump);
  for (uint32_t position = 0; position < parameters.count; position++) {
    bool bypasses = is_bypassed[parameters.items[position]];
    Picoseconds delay = bypasses ? 0 : maker->allocation->of_node[jump].input_delay - gate;
    uint32_t carry =
        add_operation(&making, NO_NODE,
                      (Operation){.resource = NO_RESOURCE, .occupancy = 1, .input_delay = delay});
    add_operand(&making, node_operand(graph, jump, FIRST_ARGUMENT + position), carry, 0);
    add_edge(&making, (Edge){.from = carry,
                             .to = position,
                             .latency = !bypasses,
                             .distance = 1,
                             .is_data = bypasses});
  }
  if (maker->priorities)
    making.result.problem.priorities = gather_priorities(&making);
  problem_finish(arena, &making.result.problem);
  return making.result;
}
