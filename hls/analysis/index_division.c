#include "analysis/index_division.h"

#include "support/number.h"

#include <stdlib.h>

// The least and the greatest that the terms add up to.
static Equation span_of(const Graph *graph, const Linear *form) {
  Equation span = {0};
  equation_add_terms(&span, graph, form);
  return span;
}

// Whether the form's value is the sum of its terms, and not just that modulo 2^32.
static bool linear_is_exact(const Graph *graph, const Linear *form) {
  Equation span = span_of(graph, form);
  return !span.is_unbounded && form->constant + span.low >= INT32_MIN &&
         form->constant + span.high <= INT32_MAX;
}

static int64_t floor_divide(int64_t dividend, int64_t divisor) {
  return dividend / divisor - (dividend % divisor < 0);
}

bool linear_divide(const Graph *graph, const Linear *index, uint32_t divisor, Linear *quotient,
                   Linear *remainder) {
  *quotient = *remainder = (Linear){0};
  FOR_EACH (term, *index)
    if (term->coefficient % (int64_t)divisor)
      remainder->items[remainder->count++] = *term;
    else
      quotient->items[quotient->count++] =
          (Term){term->node, term->loop, (int32_t)(term->coefficient / (int64_t)divisor)};
  Equation span = span_of(graph, remainder);
  quotient->constant = (int32_t)floor_divide(index->constant + span.low, divisor);
  remainder->constant = (int32_t)(index->constant - (int64_t)quotient->constant * divisor);
  return divisor == 1 ||
         (linear_is_exact(graph, index) && remainder->constant + span.high < divisor);
}

// What all the terms are multiples of; zero if there are none. Wrapping keeps only powers of two.
static uint64_t common_factor(const Graph *graph, const Linear *index) {
  uint64_t factor = 0;
  FOR_EACH (term, *index)
    factor = greatest_common_divisor(factor, (uint64_t)llabs(term->coefficient));
  return linear_is_exact(graph, index) ? factor : factor & -factor;
}

uint32_t linear_common_factor(const Graph *graph, const Linear *index, uint32_t divisor) {
  return (uint32_t)greatest_common_divisor(common_factor(graph, index), divisor);
}

Spread spread_of(const Graph *graph, const Linear *index, uint32_t run) {
  Linear runs, within;
  return linear_divide(graph, index, run, &runs, &within)
             ? (Spread){runs.constant, common_factor(graph, &runs)}
             : (Spread){0, 1};
}

Banks banks_of(const Graph *graph, const Linear *index, Banking banking) {
  ASSERT(banking.count);
  Spread spread = spread_of(graph, index, banking.run);
  int64_t step = (int64_t)greatest_common_divisor(spread.factor, banking.count);
  return (Banks){(uint32_t)(spread.one - floor_divide(spread.one, step) * step), (uint32_t)step};
}
