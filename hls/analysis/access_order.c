// Each block from which an access can be reached expects an index: that of the next access. Every
// edge must hand its target what that expects, given the equalities that taking it implies. The
// count of a loop is taken not to be negative.
#include "analysis/access_order.h"

#include "analysis/induction.h"
#include "analysis/predicates.h"

typedef struct {
  NodeId next;      // an access that may come next on entry; NO_NODE if none can
  Polynomial first; // the index that is expected on entry
  Polynomial last;  // and on leaving
} Expectation;

typedef struct {
  Polynomials *polynomials;
  const Graph *graph;
  Expectation *blocks;
  NodeId edge; // that is being crossed
} Prover;

// A value that the target works out itself is not the one that the source may know by that name.
static Polynomial before_edge(const void *context, NodeId factor) {
  const Prover *prover = context;
  const Node *edge = graph_node(prover->graph, prover->edge);
  if (graph_node(prover->graph, factor)->block != edge->attribute)
    return polynomial_factor(factor);
  if (node_opcode(prover->graph, factor) != OP_PARAMETER)
    return (Polynomial){.is_unknown = true};
  uint32_t position = parameter_position(prover->graph, factor);
  return polynomial_of(prover->polynomials, edge->operands[FIRST_ARGUMENT + position], false);
}

static Polynomial expected_by(Prover *prover, NodeId edge) {
  prover->edge = edge;
  return polynomial_substitute(&prover->blocks[graph_node(prover->graph, edge)->attribute].first,
                               before_edge, prover);
}

typedef struct {
  NodeId factor;
  Polynomial value;
} Solved;

static Polynomial insert_solved(const void *context, NodeId factor) {
  const Solved *solved = context;
  return factor == solved->factor ? solved->value : polynomial_factor(factor);
}

// Whether a difference is zero where `zero` is.
static bool vanishes_with(const Polynomial *difference, const Polynomial *zero) {
  FOR_EACH (monomial, *zero) {
    uint32_t sign = monomial->coefficient;
    if (!monomial->factors[0] || monomial->factors[1] || (sign != 1 && sign != UINT32_MAX))
      continue;
    Solved solved = {monomial->factors[0],
                     polynomial_add(polynomial_factor(monomial->factors[0]), -sign, zero)};
    Polynomial rest = polynomial_substitute(difference, insert_solved, &solved);
    if (polynomial_is_zero(&rest))
      return true;
  }
  return false;
}

static bool is_unit_counter(const Graph *graph, const Loop *loop, NodeId value) {
  int64_t offset;
  uint32_t position;
  return loop && loop_find_parameter(graph, loop, strip_offset(graph, value, &offset), &position) &&
         induction_step(graph, loop, position) == 1;
}

// What is zero when a literal holds on an edge; unknown where that says nothing.
static Polynomial zero_under(const Prover *prover, const Loop *loop, Literal literal) {
  const Graph *graph = prover->graph;
  const Node *test = graph_node(graph, literal.node);
  bool is_order = test->opcode == OP_LESS || test->opcode == OP_SIGNED_LESS;
  if (test->opcode != OP_EQUAL && !is_order)
    return (Polynomial){.is_unknown = true};
  NodeId left = test->operands[0], right = test->operands[1];
  if (is_order && literal.is_set && node_is_value(graph, right, 1)) // a count below one
    return polynomial_of(prover->polynomials, left, false);
  bool meets = is_order ? !literal.is_set &&
                              (node_is_value(graph, left, 0) || is_unit_counter(graph, loop, left))
                        : literal.is_set;
  Polynomial limit = polynomial_of(prover->polynomials, right, false);
  limit.is_unknown |= !meets;
  return polynomial_add(polynomial_of(prover->polynomials, left, false), UINT32_MAX, &limit);
}

typedef struct {
  const Prover *prover;
  const Loop *loop;
  uint64_t trips;
} LastTrip;

static Polynomial in_last_trip(const void *context, NodeId factor) {
  const LastTrip *last = context;
  const Graph *graph = last->prover->graph;
  uint32_t position;
  if (!loop_find_parameter(graph, last->loop, factor, &position) ||
      node_width(graph, factor) < INDEX_WIDTH || !induction_step(graph, last->loop, position))
    return polynomial_factor(factor);
  Polynomial gain = polynomial_constant((uint32_t)(last->trips - 1));
  return polynomial_add(polynomial_of(last->prover->polynomials,
                                      loop_first_value(graph, last->loop, position), false),
                        (uint32_t)induction_step(graph, last->loop, position), &gain);
}

static bool edge_holds(Prover *prover, NodeId edge) {
  const LoopForest *forest = prover->polynomials->forest;
  const Node *node = graph_node(prover->graph, edge);
  Polynomial difference =
      polynomial_add(expected_by(prover, edge), UINT32_MAX, &prover->blocks[node->block].last);
  const Loop *left = forest->innermost[node->block];
  left = left && !loop_contains(forest, left, node->attribute) ? left : NULL;
  if (polynomial_is_zero(&difference))
    return true;
  Literals literals = condition_literals(prover->graph, node->operands[PREDICATE], true);
  FOR_EACH (literal, literals) {
    Polynomial zero = zero_under(prover, left, *literal);
    if (vanishes_with(&difference, &zero))
      return true;
  }
  TripCount count = left ? count_trips(forest, left) : (TripCount){0};
  if (count.is_exact)
    difference =
        polynomial_substitute(&difference, in_last_trip, &(LastTrip){prover, left, count.bound});
  return polynomial_is_zero(&difference);
}

// Returns an access that does not follow the one before it in its block.
static NodeId note_accesses(Prover *prover, NodeVector accesses, BlockVector *found) {
  FOR_EACH (access, accesses) {
    const Node *node = graph_node(prover->graph, *access);
    Expectation *block = &prover->blocks[node->block];
    Polynomial index = polynomial_of(prover->polynomials, node->operands[INDEX], false);
    if (!block->next) {
      *block = (Expectation){*access, index, index};
      PUSH(prover->polynomials->arena, found, node->block);
    }
    Polynomial gap = polynomial_add(index, UINT32_MAX, &block->last), one = polynomial_constant(1);
    if (!polynomial_is_zero(&gap) || !node_is_value(prover->graph, node->operands[PREDICATE], 1))
      return *access;
    block->last = polynomial_add(index, 1, &one);
  }
  return NO_NODE;
}

NodeId find_access_out_of_order(Polynomials *polynomials, NodeVector accesses) {
  const LoopForest *forest = polynomials->forest;
  const Graph *graph = forest->graph;
  Prover prover = {polynomials, graph,
                   NEW_ARRAY(polynomials->arena, Expectation, graph->blocks.count), NO_NODE};
  BlockVector found = {0};
  NodeId stray = note_accesses(&prover, accesses, &found);
  // Breadth first, so that a block without accesses expects what the nearest one does.
  for (uint32_t next = 0; next < found.count && !stray; next++) {
    const Expectation *target = &prover.blocks[found.items[next]];
    if (found.items[next] == ENTRY_BLOCK) {
      stray = polynomial_is_zero(&target->first) ? NO_NODE : target->next;
      continue;
    }
    FOR_EACH (edge, forest->incoming[found.items[next]]) {
      BlockId source = graph_node(graph, *edge)->block;
      if (!prover.blocks[source].next) {
        Polynomial index = expected_by(&prover, *edge);
        prover.blocks[source] = (Expectation){target->next, index, index};
        PUSH(polynomials->arena, &found, source);
      }
      stray = edge_holds(&prover, *edge) ? stray : target->next;
    }
  }
  return stray;
}
