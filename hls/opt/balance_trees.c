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

// Operations that may be regrouped among themselves. The least or greatest of two values is a
// select on their comparison, and goes by that comparison.
typedef struct {
  Opcode opcode; // OPCODE_COUNT for none
  bool is_greatest;
} Kin;

static Kin kin_of_select(const Graph *graph, const Node *select) {
  const Node *test = graph_node(graph, select->operands[0]);
  bool is_order = test->opcode == OP_LESS || test->opcode == OP_SIGNED_LESS;
  for (uint32_t first = 0; is_order && first < 2; first++)
    if (select->operands[1] == test->operands[first] &&
        select->operands[2] == test->operands[!first])
      return (Kin){test->opcode, first};
  return (Kin){OPCODE_COUNT, false};
}

static Kin kin(const Graph *graph, NodeId id) {
  const Node *node = graph_node(graph, id);
  switch (node->opcode) {
  case OP_ADD:
  case OP_SUBTRACT:
    return (Kin){OP_ADD, false};
  case OP_AND:
  case OP_OR:
  case OP_XOR:
    return (Kin){node->width > 1 || node->opcode == OP_XOR ? node->opcode : OPCODE_COUNT, false};
  case OP_MULTIPLY:
    return (Kin){OP_MULTIPLY, false};
  case OP_SELECT:
    return kin_of_select(graph, node);
  default:
    return (Kin){OPCODE_COUNT, false};
  }
}

static NodeId term(const Graph *graph, NodeId id, uint32_t index) {
  return node_operand(graph, id, index + (node_opcode(graph, id) == OP_SELECT));
}

// Regrouping products of narrow factors would widen their multipliers.
static bool has_full_factors(const Graph *graph, NodeId id) {
  for (uint32_t index = 0; index < 2; index++)
    if (node_width(graph, term(graph, id, index)) != node_width(graph, id) ||
        node_kind(graph, term(graph, id, index)) == KIND_WIRING)
      return false;
  return true;
}

// The one operation that reads a value, which an extreme does twice.
static NodeId only_reader(const Balancer *balancer, NodeId id) {
  const Graph *graph = balancer->forest.graph;
  NodeVector users = users_of(&balancer->uses, id);
  if (node_opcode(graph, id) != OP_SELECT || users.count != 2)
    return node_opcode(graph, id) == OP_SELECT ? NO_NODE : only_user(&balancer->uses, id);
  for (uint32_t test = 0; test < 2; test++)
    if (node_kind(graph, users.items[test]) == KIND_COMPARISON &&
        only_user(&balancer->uses, users.items[test]) == users.items[!test])
      return users.items[!test];
  return NO_NODE;
}

static bool is_inner(const Balancer *balancer, NodeId id) {
  const Graph *graph = balancer->forest.graph;
  Kin own = kin(graph, id);
  NodeId user = own.opcode == OPCODE_COUNT ? NO_NODE : only_reader(balancer, id);
  return user && own.opcode == kin(graph, user).opcode &&
         own.is_greatest == kin(graph, user).is_greatest &&
         graph_node(graph, id)->block == graph_node(graph, user)->block &&
         (own.opcode != OP_MULTIPLY ||
          (has_full_factors(graph, id) && has_full_factors(graph, user)));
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

// Whether a parameter only gains the same in each iteration, or is a place in a window.
static bool runs_ahead(const LoopForest *forest, const Loop *loop, NodeId id, uint32_t position) {
  if (!loop_is_simple(loop))
    return false;
  const Node *next = graph_node(forest->graph, loop_next_value(forest->graph, loop, position));
  for (uint32_t side = 0; next->opcode == OP_ADD && side < 2; side++)
    if (next->operands[side] == id && !loop_defines(forest, loop, next->operands[!side]))
      return true;
  return next->opcode == OP_PARAMETER || next->opcode == OP_LOAD;
}

static void time_node(Balancer *balancer, NodeId id) {
  const Graph *graph = balancer->forest.graph;
  const Node *node = graph_node(graph, id);
  const Loop *loop = balancer->forest.innermost[node->block];
  uint32_t position;
  if (node->opcode == OP_PARAMETER) {
    bool is_carried =
        node->block == ENTRY_BLOCK || (loop && loop_find_parameter(graph, loop, id, &position) &&
                                       !runs_ahead(&balancer->forest, loop, id, position));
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
    bool subtracts = node_opcode(graph, operand.value) == OP_SUBTRACT;
    PUSH(balancer->arena, &pending,
         (Operand){term(graph, operand.value, 1), operand.is_negated != subtracts});
    PUSH(balancer->arena, &pending, (Operand){term(graph, operand.value, 0), operand.is_negated});
  }
  return leaves;
}

static Operand combine(Builder *builder, Kin kind, Operand left, Operand right) {
  Opcode opcode = kind.opcode;
  if (opcode_traits[opcode].kind == KIND_COMPARISON) {
    NodeId is_less = build_binary(builder, opcode, left.value, right.value);
    return (Operand){kind.is_greatest ? build_select(builder, is_less, right.value, left.value)
                                      : build_select(builder, is_less, left.value, right.value),
                     false};
  }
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
         combine(&rewriter->builder, kin(graph, root), operands.items[first.index],
                 operands.items[second.index]));
    heap_push(balancer->arena, &ready, second.key ? second.key + 1 : 0, operands.count - 1);
  }
  balancer->times[root] = ready.items[0].key - 1;
  return LAST(operands).is_negated ? build_negate(&rewriter->builder, LAST(operands).value)
                                   : LAST(operands).value;
}

static bool is_root(const Balancer *balancer, NodeId id) {
  const Graph *graph = balancer->forest.graph;
  return kin(graph, id).opcode != OPCODE_COUNT &&
         (is_inner(balancer, term(graph, id, 0)) || is_inner(balancer, term(graph, id, 1)));
}

static NodeId balance_node(Rewriter *rewriter, NodeId old) {
  Balancer *balancer = rewriter->context;
  // The comparison of an extreme reads the inner node, so that is built, and then left unused.
  if (is_inner(balancer, old) && node_opcode(rewriter->from, old) != OP_SELECT)
    return NO_NODE;
  if (is_root(balancer, old) && !is_inner(balancer, old))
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
