#include "analysis/guards.h"

#include "analysis/predicates.h"
#include "support/number.h"

// A test of `start + step * count` against a limit.
typedef struct {
  Opcode opcode;
  bool is_set;
  int64_t start, step, limit;
} Test;

static bool holds(Test test, int64_t count) {
  int64_t value = test.start + test.step * count;
  return (test.opcode == OP_EQUAL ? value == test.limit : value < test.limit) == test.is_set;
}

// The count nearest to `failing` at which an order holds, given that it holds at `holding`.
static int64_t find_edge(Test test, int64_t failing, int64_t holding) {
  while (failing + 1 != holding && holding + 1 != failing) {
    int64_t middle = (failing + holding) / 2;
    *(holds(test, middle) ? &holding : &failing) = middle;
  }
  return holding;
}

static CountRange restrict_counts(CountRange counts, Test test) {
  bool holds_first = holds(test, counts.least), holds_last = holds(test, counts.most);
  if (test.opcode == OP_EQUAL) // only the ends are looked at
    return (CountRange){counts.least + !holds_first, counts.most - !holds_last};
  if (holds_first == holds_last)
    return holds_first ? counts : (CountRange){1, 0};
  return holds_first ? (CountRange){counts.least, find_edge(test, counts.most, counts.least)}
                     : (CountRange){find_edge(test, counts.least, counts.most), counts.most};
}

// False unless the literal is such a test, of a value that never wraps.
static bool read_test(Linearity *linearity, const Loop *loop, Literal literal, Test *test) {
  const Graph *graph = linearity->forest->graph;
  const Node *node = graph_node(graph, literal.node);
  uint64_t limit;
  if ((node->opcode != OP_EQUAL && node->opcode != OP_LESS && node->opcode != OP_SIGNED_LESS) ||
      node_width(graph, node->operands[0]) != INDEX_WIDTH ||
      !node_as_unsigned(graph, node->operands[1], &limit))
    return false;
  const Linear *form = linear_form(linearity, node->operands[0]);
  if (form->count != 1 || form->items[0].loop != loop)
    return false;
  bool is_signed = node->opcode != OP_LESS;
  *test = (Test){node->opcode, literal.is_set, form->constant, form->items[0].coefficient,
                 is_signed ? signed_value(limit, INDEX_WIDTH) : (int64_t)limit};
  int64_t last = test->start + test->step * term_most(graph, form->items[0]);
  return MIN(test->start, last) >= (is_signed ? INT32_MIN : 0) &&
         MAX(test->start, last) <= INT32_MAX;
}

CountRange counts_under(Linearity *linearity, const Loop *loop, NodeId predicate) {
  const Graph *graph = linearity->forest->graph;
  CountRange counts = {0, term_most(graph, (Term){.loop = loop})};
  if (counts.most == UNBOUNDED || node_is_constant(graph, predicate))
    return counts;
  Literals literals = condition_literals(graph, predicate, true);
  Test test;
  FOR_EACH (literal, literals)
    if (counts.least <= counts.most && read_test(linearity, loop, *literal, &test))
      counts = restrict_counts(counts, test);
  return counts;
}

bool bound_on_entry(Linearity *linearity, const Loop *loop, const Linear *form, CountRange *range) {
  const LoopForest *forest = linearity->forest;
  NodeId predicate = node_operand(forest->graph, loop->entries.items[0], PREDICATE);
  range->least = range->most = form->constant;
  FOR_EACH (term, *form) {
    if (!term->loop || term->loop == loop || !loop_contains(forest, term->loop, loop->header))
      return false;
    CountRange counts = counts_under(linearity, term->loop, predicate);
    if (counts.most == UNBOUNDED || counts.least > counts.most)
      return false;
    range->least += term->coefficient * (term->coefficient < 0 ? counts.most : counts.least);
    range->most += term->coefficient * (term->coefficient < 0 ? counts.least : counts.most);
    if (range->least < INT32_MIN || range->most > INT32_MAX)
      return false;
  }
  return true;
}

static bool is_natural_on_entry(Linearity *linearity, const Loop *loop, const Linear *form) {
  CountRange range;
  return bound_on_entry(linearity, loop, form, &range) && range.least >= 0;
}

// Of a loop that goes round while `start + count < limit`.
bool find_last_count(Linearity *linearity, const Loop *loop, Linear *last) {
  const Graph *graph = linearity->forest->graph;
  if (!loop_is_simple(loop))
    return false;
  Literals literals = condition_literals(graph, loop_repeat_condition(graph, loop), true);
  const Linear count = linear_count(loop);
  FOR_EACH (literal, literals) {
    const Node *test = graph_node(graph, literal->node);
    if (!literal->is_set || (test->opcode != OP_LESS && test->opcode != OP_SIGNED_LESS) ||
        node_width(graph, test->operands[0]) != INDEX_WIDTH)
      continue;
    const Linear *limit = linear_form(linearity, test->operands[1]);
    Linear start;
    CountRange lasts;
    if (linear_combine(linear_form(linearity, test->operands[0]), -1, &count, &start) &&
        linear_combine(limit, -1, &start, last) && is_natural_on_entry(linearity, loop, &start) &&
        is_natural_on_entry(linearity, loop, limit) &&
        bound_on_entry(linearity, loop, last, &lasts) && lasts.least >= 0 &&
        lasts.most <= term_most(graph, count.items[0]))
      return true;
  }
  return false;
}
