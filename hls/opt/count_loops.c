// Numbers the loops and records how often each runs, while their counters can still be read.
#include "analysis/induction.h"
#include "analysis/predicates.h"
#include "analysis/traffic.h"
#include "analysis/value_ranges.h"
#include "opt/passes.h"
#include "support/number.h"

#include <math.h>

// For a loop that goes round while `counter + offset` is on one side of a limit that is not
// constant.
static void bound_by_ranges(const Graph *graph, const Loop *loop, const Range *ranges,
                            Literal literal) {
  const Node *test = graph_node(graph, literal.node);
  if (test->opcode != OP_LESS && test->opcode != OP_SIGNED_LESS)
    return;
  for (uint32_t side = 0; side < 2; side++) {
    int64_t offset;
    uint32_t position;
    if (!loop_find_parameter(graph, loop, strip_offset(graph, test->operands[side], &offset),
                             &position))
      continue;
    Integer step = induction_step(graph, loop, position);
    bool is_signed = test->opcode == OP_SIGNED_LESS, rises = (side == 0) == literal.is_set;
    Range limit = range_read_as(ranges[test->operands[1 - side]], is_signed);
    Range first = range_add(ranges[loop_first_value(graph, loop, position)],
                            range_between(limit.width, offset, offset));
    Range all = range_read_as(range_full(limit.width), is_signed);
    first = range_read_as(first, is_signed);
    Integer last =
        rises ? limit.high - literal.is_set : limit.low + literal.is_set; // that goes round
    if (!step || (step > 0) != rises || last + step > all.high || last + step < all.low)
      continue;
    Integer bound = MAX((last - (rises ? first.low : first.high)) / step, 0) + 2;
    LoopFacts *facts = loop_facts(graph, loop);
    if (bound <= UINT32_MAX && (!facts->trip_bound || bound < facts->trip_bound))
      facts->trip_bound = (uint64_t)bound;
  }
}

static void bound_loops(Arena *arena, const LoopForest *forest) {
  const Graph *graph = forest->graph;
  const Range *ranges = value_ranges_find(arena, forest).of_node;
  FOR_EACH (loop, forest->loops) {
    if (!loop_is_simple(*loop) || loop_facts(graph, *loop)->trip_bound)
      continue;
    Literals literals = condition_literals(graph, loop_repeat_condition(graph, *loop), true);
    FOR_EACH (literal, literals)
      bound_by_ranges(graph, *loop, ranges, *literal);
  }
}

// A loop that goes round only while one bit of its data stays the same is as a coin that is tossed.
static bool hangs_on_a_bit(const Graph *graph, const Loop *loop) {
  Literals literals = condition_literals(graph, loop_repeat_condition(graph, loop), true);
  FOR_EACH (literal, literals) {
    const Node *test = graph_node(graph, literal->node);
    if (test->opcode == OP_SLICE && test->attribute + 1 < node_width(graph, test->operands[0]))
      return loop->back_edges.count == 1;
  }
  return false;
}

static double guess_trips(const Graph *graph, const Loop *loop) {
  enum { SHORT_BOUND = 1024, USUAL_TRIPS = 16, MAIN_NODES = 64, MAIN_TRIPS = 256, TOSSES = 2 };
  const LoopFacts *facts = loop_facts(graph, loop);
  if (facts->trip_count)
    return (double)facts->trip_count;
  if (loop_wishes(facts)->trip_count)
    return loop_hinted_trips(facts);
  if (hangs_on_a_bit(graph, loop))
    return TOSSES;
  if (!facts->trip_bound && !loop->parent &&
      graph_block(graph, loop->header)->nodes.count > MAIN_NODES)
    return MAIN_TRIPS; // as of an interpreter or a parser
  return facts->trip_bound && facts->trip_bound <= SHORT_BOUND ? (double)(facts->trip_bound + 1) / 2
                                                               : USUAL_TRIPS;
}

bool count_loops(Optimizer *optimizer) {
  const Graph *graph = optimizer->graph;
  LoopForest forest = loops_find(optimizer->scratch, graph);
  uint32_t last_identity = optimizer->plan->loop_count;
  bool has_new_unbounded = false;
  FOR_EACH (loop, forest.loops)
    last_identity = MAX(last_identity, loop_facts(graph, *loop)->identity);
  FOR_EACH (loop, forest.loops) {
    LoopFacts *facts = loop_facts(graph, *loop);
    TripCount count = facts->trip_count ? (TripCount){0} : count_trips(&forest, *loop);
    if (count.bound && (count.is_exact || !facts->trip_bound || count.bound < facts->trip_bound)) {
      facts->trip_bound = count.bound;
      facts->trip_count = count.is_exact ? count.bound : 0;
      if (count.is_exact || !facts->is_foreseen)
        facts->likely_trips = 0;
    }
    facts->is_foreseen |= facts->trip_count && graph_has_traffic(graph);
    has_new_unbounded |= !facts->identity && !facts->trip_bound;
    facts->identity = facts->identity ? facts->identity : ++last_identity;
  }
  if (has_new_unbounded && !graph->is_verbatim)
    bound_loops(optimizer->scratch, &forest);
  FOR_EACH (loop, forest.loops)
    if (loop_facts(graph, *loop)->likely_trips == 0)
      loop_facts(graph, *loop)->likely_trips = guess_trips(graph, *loop);
  traffic_balance(optimizer->graph);
  return false;
}
