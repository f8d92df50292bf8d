// Values as sums of loop counters and of other values, each times a constant.
//
// A form holds modulo 2^32. Word indices have 32 bits, so no overflow in the source's index
// arithmetic can make a form wrong.
#pragma once

#include "analysis/loops.h"

enum { MOST_TERMS = 8 };

// The unsigned value of a node or, where that is NO_NODE, how often a loop has gone round.
typedef struct {
  NodeId node;
  const Loop *loop;
  int32_t coefficient;
} Term;

typedef struct {
  int32_t constant;
  uint32_t count;
  Term items[MOST_TERMS]; // counters by header, then nodes by number
} Linear;

typedef struct {
  Arena *arena;
  const LoopForest *forest;
  const Linear **forms;
  uint32_t count;
  // Otherwise OP_SUBSCRIPT is a term of its own, so that no pass moves an access to another row.
  bool opens_subscripts;
} Linearity;

// Forms are worked out when first asked for. Nodes made after this call are taken as they are.
Linearity linearity_begin(Arena *arena, const LoopForest *forest);
// Of a value of at least 32 bits.
const Linear *linear_form(Linearity *linearity, NodeId value);
const Linear *access_form(Linearity *linearity, NodeId access);

// The same value, with each OP_SUBSCRIPT replaced by the form of its operand where there is room.
Linear linear_open_subscripts(Linearity *linearity, const Linear *form);

// How often a loop has gone round.
static inline Linear linear_count(const Loop *loop) {
  return (Linear){.count = 1, .items = {{NO_NODE, loop, 1}}};
}
// `left + factor * right`; false if that has too many terms.
bool linear_combine(const Linear *left, int32_t factor, const Linear *right, Linear *result);
// Whether the two differ at most in their constants.
bool linear_same_terms(const Linear *left, const Linear *right);
bool linear_equal(const Linear *left, const Linear *right);
int32_t linear_stride(const Linear *form, const Loop *loop);
// Whether a term changes while the loop runs.
bool term_varies_in(const LoopForest *forest, Term term, const Loop *loop);
// Whether only the loop's own counter changes the form while the loop runs.
bool linear_is_affine_in(const LoopForest *forest, const Linear *form, const Loop *loop);

// An equation between integers modulo 2^32, each of which lies in a span: what is known of it is
// enough to rule many solutions out.
typedef struct {
  int64_t constant, low, high;
  uint64_t divisor; // of all coefficients
  bool is_unbounded;
} Equation;

#define UNBOUNDED INT64_MAX

// Adds `coefficient * x` for some x from 0 to `most`, which may be UNBOUNDED.
void equation_add(Equation *equation, int64_t coefficient, int64_t most);
// Adds each term, for any value that it can have, but not the constant.
void equation_add_terms(Equation *equation, const Graph *graph, const Linear *form);
// Adds `left - right`; false if that has too many terms.
bool equation_add_difference(Equation *equation, const Graph *graph, const Linear *left,
                             const Linear *right);
bool equation_may_hold(const Equation *equation);
// The greatest value of a term, less its coefficient.
int64_t term_most(const Graph *graph, Term term);

// Whether `left` and `right` can be equal at one time.
bool linear_may_equal(const Graph *graph, const Linear *left, const Linear *right);
