#include "analysis/induction.h"

#include "analysis/predicates.h"
#include "ir/evaluate.h"
#include "support/number.h"

NodeId strip_offset(const Graph *graph, NodeId value, int64_t *offset) {
  uint64_t addend;
  *offset = 0;
  if (node_opcode(graph, value) != OP_ADD || node_width(graph, value) > 64 ||
      !node_as_unsigned(graph, node_operand(graph, value, 1), &addend))
    return value;
  *offset = signed_value(addend, node_width(graph, value));
  return node_operand(graph, value, 0);
}

int64_t induction_step(const Graph *graph, const Loop *loop, uint32_t position) {
  int64_t step;
  if (!loop_is_simple(loop))
    return 0;
  NodeId base = strip_offset(graph, loop_next_value(graph, loop, position), &step);
  return base == graph_block(graph, loop->header)->parameters.items[position] ? step : 0;
}

bool loop_find_parameter(const Graph *graph, const Loop *loop, NodeId value, uint32_t *position) {
  if (graph_node(graph, value)->block != loop->header || node_opcode(graph, value) != OP_PARAMETER)
    return false;
  *position = parameter_position(graph, value);
  return true;
}

// The steps of `stride` that it takes to cover a distance, plus one; zero if they pass the `room`
// that there is before the value wraps.
static uint64_t trips_to_cover(uint64_t distance, uint64_t stride, uint64_t room) {
  uint64_t steps = divide_up(distance, stride);
  return steps > room / stride ? 0 : steps + 1;
}

// The loop goes round while `first + n * step` compares so with the limit; all are unsigned.
static uint64_t solve(Opcode opcode, bool is_set, uint64_t first, int64_t step, uint64_t limit,
                      uint64_t mask) {
  uint64_t stride = step < 0 ? -(uint64_t)step : (uint64_t)step;
  if (opcode == OP_EQUAL && is_set)
    return first == limit ? 2 : 1;
  if (opcode == OP_EQUAL) {
    uint64_t distance = (step < 0 ? first - limit : limit - first) & mask;
    return distance % stride ? 0 : distance / stride + 1;
  }
  if ((first < limit) != is_set)
    return 1;
  if (is_set)
    return step > 0 ? trips_to_cover(limit - first, stride, mask - first) : 0;
  return step < 0 && limit ? trips_to_cover(first - limit + 1, stride, first) : 0;
}

// A comparison of a stepping parameter with a constant, or with its first value plus a constant.
static uint64_t trips_by_formula(const Graph *graph, const Loop *loop, Literal literal) {
  const Node *test = graph_node(graph, literal.node);
  if (test->opcode != OP_EQUAL && test->opcode != OP_LESS && test->opcode != OP_SIGNED_LESS)
    return 0;
  for (uint32_t side = 0; side < (test->opcode == OP_EQUAL ? 2U : 1U); side++) {
    int64_t offset, first_offset, limit_offset;
    uint32_t position, width = node_width(graph, test->operands[side]);
    if (!loop_find_parameter(graph, loop, strip_offset(graph, test->operands[side], &offset),
                             &position))
      continue;
    int64_t step = induction_step(graph, loop, position);
    NodeId first = loop_first_value(graph, loop, position), limit = test->operands[1 - side];
    uint64_t start, end, mask = low_mask(width);
    if (!node_as_unsigned(graph, first, &start) || !node_as_unsigned(graph, limit, &end)) {
      if (test->opcode != OP_EQUAL ||
          strip_offset(graph, first, &first_offset) != strip_offset(graph, limit, &limit_offset))
        continue;
      start = (uint64_t)first_offset;
      end = (uint64_t)limit_offset;
    }
    uint64_t bias = test->opcode == OP_SIGNED_LESS ? mask / 2 + 1 : 0;
    if (step)
      return solve(test->opcode, literal.is_set, (start + (uint64_t)offset + bias) & mask, step,
                   (end + bias) & mask, mask);
  }
  return 0;
}

enum { MOST_TRACED_PARAMETERS = 32, MOST_TRACED_TRIPS = 300, TRACE_EFFORT = 20 };

typedef struct {
  const Graph *graph;
  const Loop *loop;
  bool is_known[MOST_TRACED_PARAMETERS];
  uint64_t values[MOST_TRACED_PARAMETERS];
} Trace;

static bool trace_value(const Trace *trace, NodeId id, uint64_t *value, uint32_t *effort) {
  const Graph *graph = trace->graph;
  const Node *node = graph_node(graph, id);
  uint32_t position;
  if (node->width > 64 || !*effort)
    return false;
  --*effort;
  if (loop_find_parameter(graph, trace->loop, id, &position) && position < MOST_TRACED_PARAMETERS) {
    *value = trace->values[position];
    return trace->is_known[position];
  }
  if (node_kind(graph, id) == KIND_LEAF || node_kind(graph, id) == KIND_EFFECT)
    return node_as_unsigned(graph, id, value);
  uint64_t operands[3] = {0};
  uint32_t widths[3] = {0};
  for (uint32_t index = 0; index < node->operand_count; index++) {
    widths[index] = node_width(graph, node->operands[index]);
    if (!trace_value(trace, node->operands[index], &operands[index], effort))
      return false;
  }
  *value = evaluate_narrow(node, operands, widths);
  return true;
}

static void follow_edge(Trace *trace, NodeId edge) {
  Trace before = *trace;
  const Node *jump = graph_node(trace->graph, edge);
  for (uint32_t position = 0;
       position < MOST_TRACED_PARAMETERS && FIRST_ARGUMENT + position < jump->operand_count;
       position++) {
    uint32_t effort = TRACE_EFFORT;
    trace->is_known[position] = trace_value(&before, jump->operands[FIRST_ARGUMENT + position],
                                            &trace->values[position], &effort);
  }
}

// Runs the loop's control alone, which counts loops that shift, halve or wrap.
static uint64_t trips_by_trace(const Graph *graph, const Loop *loop, Literal literal) {
  Trace trace = {.graph = graph, .loop = loop};
  follow_edge(&trace, loop->entries.items[0]);
  for (uint64_t trips = 1; trips <= MOST_TRACED_TRIPS; trips++) {
    uint64_t value;
    uint32_t effort = TRACE_EFFORT;
    if (!trace_value(&trace, literal.node, &value, &effort))
      return 0;
    if (value != literal.is_set)
      return trips;
    follow_edge(&trace, loop->back_edges.items[0]);
  }
  return 0;
}

TripCount count_trips(const LoopForest *forest, const Loop *loop) {
  const Graph *graph = forest->graph;
  TripCount count = {0};
  if (!loop_is_simple(loop))
    return count;
  const Node *back_edge = graph_node(graph, loop->back_edges.items[0]);
  Literals literals = condition_literals(graph, back_edge->operands[PREDICATE], true);
  FOR_EACH (literal, literals) {
    uint64_t trips = trips_by_formula(graph, loop, *literal);
    if (!trips)
      trips = trips_by_trace(graph, loop, *literal);
    if (trips && (!count.bound || trips < count.bound))
      count.bound = trips;
  }
  count.is_exact = count.bound && literals.count == 1 && loop->exits.count &&
                   forest->innermost[back_edge->block] == loop &&
                   graph_block(graph, back_edge->block)->exits.count == loop->exits.count + 1 &&
                   loop_leaves_at_latch(graph, loop);
  return count;
}
