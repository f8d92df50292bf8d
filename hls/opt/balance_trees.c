// Regroups chains of one associative operation so that what is ready last goes through the fewest.
// A value that a loop carries counts as very late, which leaves one operation on its recurrence.
#include "analysis/induction.h"
#include "analysis/uses.h"
#include "opt/passes.h"
#include "support/heap.h"
#include "support/number.h"

enum { CARRIED = 1 << 20 };

typedef struct {
  NodeId value;
  bool is_negated;
} Operand;

typedef VECTOR(Operand) OperandVector;

typedef struct {
  Arena *arena;
  Uses uses;
  LoopForest forest;
  int64_t *times; // of old nodes, in rough units of one adder's delay
} Balancer;

static Opcode family(const Graph *graph, NodeId id) {
  const Node *node = graph_node(graph, id);
  switch (node->opcode) {
  case OP_ADD:
  case OP_SUBTRACT:
    return OP_ADD;
  case OP_AND:
  case OP_OR:
  case OP_XOR:
    return node->width > 1 || node->opcode == OP_XOR ? node->opcode : OPCODE_COUNT;
  default:
    return OPCODE_COUNT;
  }
}

static bool is_inner(const Balancer *balancer, NodeId id) {
  const Graph *graph = balancer->forest.graph;
  NodeId user = only_user(&balancer->uses, id);
  return user && family(graph, id) != OPCODE_COUNT && family(graph, id) == family(graph, user) &&
         graph_node(graph, id)->block == graph_node(graph, user)->block;
}

static int64_t time_in(const Balancer *balancer, NodeId value, BlockId block) {
  return graph_node(balancer->forest.graph, value)->block == block ? balancer->times[value] + 1 : 0;
}

static int64_t duration(const Graph *graph, NodeId id) {
  Opcode opcode = node_opcode(graph, id);
  if (opcode_is_divide(opcode))
    return 32;
  return opcode_is_multiply(opcode) || opcode == OP_LOAD ? 4 : node_kind(graph, id) != KIND_WIRING;
}

static void time_node(Balancer *balancer, NodeId id) {
  const Graph *graph = balancer->forest.graph;
  const Node *node = graph_node(graph, id);
  const Loop *loop = balancer->forest.innermost[node->block];
  uint32_t position;
  if (node->opcode == OP_PARAMETER) {
    bool is_carried =
        node->block == ENTRY_BLOCK || (loop && loop_find_parameter(graph, loop, id, &position) &&
                                       !induction_step(graph, loop, position));
    balancer->times[id] = is_carried ? CARRIED : 0;
    return;
  }
  for (uint32_t index = 0; index < node->operand_count; index++)
    balancer->times[id] =
        MAX(balancer->times[id], time_in(balancer, node->operands[index], node->block) - 1);
  balancer->times[id] += duration(graph, id);
}

static OperandVector gather_leaves(const Balancer *balancer, NodeId root) {
  const Graph *graph = balancer->forest.graph;
  OperandVector pending = {0}, leaves = {0};
  PUSH(balancer->arena, &pending, (Operand){root, false});
  while (pending.count) {
    Operand operand = POP(&pending);
    if (operand.value != root && !is_inner(balancer, operand.value)) {
      PUSH(balancer->arena, &leaves, operand);
      continue;
    }
    const Node *node = graph_node(graph, operand.value);
    PUSH(balancer->arena, &pending,
         (Operand){node->operands[1], operand.is_negated != (node->opcode == OP_SUBTRACT)});
    PUSH(balancer->arena, &pending, (Operand){node->operands[0], operand.is_negated});
  }
  return leaves;
}

static Operand combine(Builder *builder, Opcode opcode, Operand left, Operand right) {
  if (left.is_negated == right.is_negated)
    return (Operand){build_binary(builder, opcode, left.value, right.value), left.is_negated};
  if (left.is_negated)
    return (Operand){build_binary(builder, OP_SUBTRACT, right.value, left.value), false};
  return (Operand){build_binary(builder, OP_SUBTRACT, left.value, right.value), false};
}

static NodeId rebuild_tree(Rewriter *rewriter, NodeId root) {
  Balancer *balancer = rewriter->context;
  const Graph *graph = rewriter->from;
  OperandVector operands = gather_leaves(balancer, root);
  Heap ready = {0};
  for (uint32_t index = 0; index < operands.count; index++) {
    NodeId old = operands.items[index].value;
    operands.items[index].value = rewriter_value(rewriter, old);
    heap_push(balancer->arena, &ready,
              node_is_constant(graph, old) ? -(int64_t)operands.count
                                           : time_in(balancer, old, graph_node(graph, root)->block),
              index);
  }
  while (ready.count > 1) {
    HeapEntry first = heap_pop(&ready), second = heap_pop(&ready);
    PUSH(balancer->arena, &operands,
         combine(&rewriter->builder, family(graph, root), operands.items[first.index],
                 operands.items[second.index]));
    heap_push(balancer->arena, &ready, second.key ? second.key + 1 : 0, operands.count - 1);
  }
  balancer->times[root] = ready.items[0].key - 1;
  return LAST(operands).is_negated ? build_negate(&rewriter->builder, LAST(operands).value)
                                   : LAST(operands).value;
}

static bool is_root(const Balancer *balancer, NodeId id) {
  const Graph *graph = balancer->forest.graph;
  return family(graph, id) != OPCODE_COUNT && (is_inner(balancer, node_operand(graph, id, 0)) ||
                                               is_inner(balancer, node_operand(graph, id, 1)));
}

static NodeId balance_node(Rewriter *rewriter, NodeId old) {
  Balancer *balancer = rewriter->context;
  if (is_inner(balancer, old))
    return NO_NODE;
  if (is_root(balancer, old))
    return rebuild_tree(rewriter, old);
  time_node(balancer, old);
  return rewrite_unchanged(rewriter, old);
}

bool balance_trees(Optimizer *optimizer) {
  Arena *arena = optimizer->scratch;
  const Graph *graph = optimizer->graph;
  Balancer balancer = {arena, uses_find(arena, graph), loops_find(arena, graph),
                       NEW_ARRAY(arena, int64_t, graph->nodes.count)};
  optimizer_rewrite(optimizer, balance_node, &balancer);
  return false;
}
