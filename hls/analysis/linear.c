#include "analysis/linear.h"

#include "analysis/induction.h"
#include "support/number.h"

#include <stdlib.h>

Linearity linearity_begin(Arena *arena, const LoopForest *forest) {
  uint32_t count = forest->graph->nodes.count;
  return (Linearity){arena, forest, NEW_ARRAY(arena, const Linear *, count), count, false};
}

static uint64_t term_key(Term term) {
  return pair_key(term.node, term.loop ? term.loop->header : 0);
}

static int32_t wrapping_multiply_add(int32_t addend, int32_t factor, int32_t value) {
  return (int32_t)((uint32_t)addend + (uint32_t)factor * (uint32_t)value);
}

bool linear_combine(const Linear *left, int32_t factor, const Linear *right, Linear *result) {
  Linear sum = {.constant = wrapping_multiply_add(left->constant, factor, right->constant)};
  for (uint32_t one = 0, other = 0; one < left->count || other < right->count;) {
    uint64_t left_key = one < left->count ? term_key(left->items[one]) : UINT64_MAX;
    uint64_t right_key = other < right->count ? term_key(right->items[other]) : UINT64_MAX;
    Term term = left_key <= right_key ? left->items[one] : right->items[other];
    int32_t from_left = left_key <= right_key ? left->items[one++].coefficient : 0;
    int32_t from_right = right_key <= left_key ? right->items[other++].coefficient : 0;
    term.coefficient = wrapping_multiply_add(from_left, factor, from_right);
    if (term.coefficient && sum.count == MOST_TERMS)
      return false;
    if (term.coefficient)
      sum.items[sum.count++] = term;
  }
  *result = sum;
  return true;
}

bool linear_same_terms(const Linear *left, const Linear *right) {
  if (left->count != right->count)
    return false;
  for (uint32_t index = 0; index < left->count; index++)
    if (term_key(left->items[index]) != term_key(right->items[index]) ||
        left->items[index].coefficient != right->items[index].coefficient)
      return false;
  return true;
}

bool linear_equal(const Linear *left, const Linear *right) {
  return left->constant == right->constant && linear_same_terms(left, right);
}

int32_t linear_stride(const Linear *form, const Loop *loop) {
  FOR_EACH (term, *form)
    if (term->loop == loop)
      return term->coefficient;
  return 0;
}

bool term_varies_in(const LoopForest *forest, Term term, const Loop *loop) {
  return term.loop ? loop_contains(forest, loop, term.loop->header)
                   : loop_defines(forest, loop, term.node);
}

bool linear_is_affine_in(const LoopForest *forest, const Linear *form, const Loop *loop) {
  FOR_EACH (term, *form)
    if (term->loop != loop && term_varies_in(forest, *term, loop))
      return false;
  return true;
}

void equation_add(Equation *equation, int64_t coefficient, int64_t most) {
  if (!coefficient || !most)
    return;
  equation->divisor = greatest_common_divisor(equation->divisor, (uint64_t)llabs(coefficient));
  int64_t *side = coefficient < 0 ? &equation->low : &equation->high, reach;
  equation->is_unbounded |=
      __builtin_mul_overflow(coefficient, most, &reach) || reach > INT32_MAX || reach < INT32_MIN;
  *side += equation->is_unbounded ? 0 : reach;
}

// Whether the sum stays within 32 bits, where being zero modulo 2^32 is being zero.
static bool equation_is_exact(const Equation *equation) {
  return !equation->is_unbounded && equation->constant + equation->low > -(INT64_C(1) << 32) &&
         equation->constant + equation->high < INT64_C(1) << 32;
}

bool equation_may_hold(const Equation *equation) {
  if (!equation_is_exact(equation))
    return trailing_zeros((uint32_t)equation->constant) >=
           MIN(trailing_zeros(equation->divisor), 32U);
  return equation->constant + equation->low <= 0 && equation->constant + equation->high >= 0 &&
         (!equation->divisor || equation->constant % (int64_t)equation->divisor == 0);
}

int64_t term_most(const Graph *graph, Term term) {
  uint64_t most = term.loop ? loop_facts(graph, term.loop)->trip_bound - 1
                            : low_mask(node_width(graph, term.node));
  if (!term.loop && node_opcode(graph, term.node) == OP_SUBSCRIPT &&
      node_as_unsigned(graph, node_operand(graph, term.node, 1), &most))
    most--;
  return most > INT32_MAX ? UNBOUNDED : (int64_t)most;
}

void equation_add_terms(Equation *equation, const Graph *graph, const Linear *form) {
  FOR_EACH (term, *form)
    equation_add(equation, term->coefficient, term_most(graph, *term));
}

bool equation_add_difference(Equation *equation, const Graph *graph, const Linear *left,
                             const Linear *right) {
  if (linear_same_terms(left, right)) { // as in the copies of an unrolled body
    equation->constant += wrapping_multiply_add(left->constant, -1, right->constant);
    return true;
  }
  Linear difference;
  if (!linear_combine(left, -1, right, &difference))
    return false;
  equation->constant += difference.constant;
  equation_add_terms(equation, graph, &difference);
  return true;
}

bool linear_may_equal(const Graph *graph, const Linear *left, const Linear *right) {
  Equation equation = {0};
  return !equation_add_difference(&equation, graph, left, right) || equation_may_hold(&equation);
}

// Forms are followed only so deep, which bounds the recursion; long sums are no subscripts.
enum { DEEPEST = 48 };

// For a value of under 32 bits, the form holds only modulo its own range.
static const Linear *form_at(Linearity *linearity, NodeId value, uint32_t depth);

static Linear atom(NodeId value) { return (Linear){.count = 1, .items = {{value, NULL, 1}}}; }

// A narrow value's form holds of its extension too if it does not wrap.
static Linear extended_form(Linearity *linearity, NodeId value, bool is_signed, NodeId otherwise,
                            uint32_t depth) {
  const Graph *graph = linearity->forest->graph;
  uint32_t width = node_width(graph, value);
  Linear form = *form_at(linearity, value, depth);
  if (width >= INDEX_WIDTH)
    return form;
  int64_t lowest = is_signed ? -(INT64_C(1) << (width - 1)) : 0;
  form.constant =
      (int32_t)(lowest + (int64_t)((uint64_t)(form.constant - lowest) & low_mask(width)));
  Equation span = {.constant = form.constant};
  equation_add_terms(&span, graph, &form);
  bool fits = !span.is_unbounded && span.constant + span.low >= lowest &&
              span.constant + span.high - lowest <= (int64_t)low_mask(width);
  return fits ? form : atom(otherwise);
}

static bool parameter_form(Linearity *linearity, NodeId value, Linear *form, uint32_t depth) {
  const Graph *graph = linearity->forest->graph;
  const Loop *loop = linearity->forest->innermost[graph_node(graph, value)->block];
  uint32_t position;
  if (!loop || !loop_find_parameter(graph, loop, value, &position))
    return false;
  int64_t step = induction_step(graph, loop, position);
  Linear counter = linear_count(loop);
  return step && linear_combine(form_at(linearity, loop_first_value(graph, loop, position), depth),
                                (int32_t)step, &counter, form);
}

static bool product_form(Linearity *linearity, const Node *node, Linear *form, uint32_t depth) {
  const Graph *graph = linearity->forest->graph;
  if (node_width(graph, node->operands[0]) != node->width ||
      node_width(graph, node->operands[1]) != node->width ||
      !node_is_constant(graph, node->operands[1]))
    return false;
  int32_t factor = form_at(linearity, node->operands[1], depth)->constant;
  return linear_combine(&(Linear){0}, factor, form_at(linearity, node->operands[0], depth), form);
}

static bool derive(Linearity *linearity, NodeId value, Linear *form, uint32_t depth) {
  const Graph *graph = linearity->forest->graph;
  const Node *node = graph_node(graph, value);
  const NodeId *operands = node->operands;
  switch (node->opcode) {
  case OP_CONSTANT:
    *form = (Linear){.constant = (int32_t)signed_value(node->words[0], MIN(node->width, 32U))};
    return true;
  case OP_PARAMETER:
    return parameter_form(linearity, value, form, depth);
  case OP_SLICE:
    if (!node->attribute)
      *form = *form_at(linearity, operands[0], depth);
    return !node->attribute;
  case OP_SUBSCRIPT:
    *form = *form_at(linearity, operands[0], depth);
    return linearity->opens_subscripts;
  case OP_ZERO_EXTEND:
  case OP_SIGN_EXTEND: {
    bool is_signed = node->opcode == OP_SIGN_EXTEND;
    *form =
        extended_form(linearity, operands[0], is_signed, is_signed ? value : operands[0], depth);
    return true;
  }
  case OP_CONCAT: {
    uint32_t shift = node_width(graph, operands[1]);
    Linear low = extended_form(linearity, operands[1], false, operands[1], depth);
    return linear_combine(&low, shift < 32 ? (int32_t)(1U << shift) : 0,
                          form_at(linearity, operands[0], depth), form);
  }
  case OP_NOT:
    return linear_combine(&(Linear){.constant = -1}, -1, form_at(linearity, operands[0], depth),
                          form);
  case OP_ADD:
  case OP_SUBTRACT:
    return linear_combine(form_at(linearity, operands[0], depth), node->opcode == OP_ADD ? 1 : -1,
                          form_at(linearity, operands[1], depth), form);
  case OP_MULTIPLY:
  case OP_SIGNED_MULTIPLY:
    return product_form(linearity, node, form, depth);
  default:
    return false;
  }
}

static const Linear *form_at(Linearity *linearity, NodeId value, uint32_t depth) {
  bool is_old = value < linearity->count;
  if (is_old && linearity->forms[value])
    return linearity->forms[value];
  Linear form;
  if (!is_old || depth == DEEPEST || !derive(linearity, value, &form, depth + 1))
    form = atom(value);
  const Linear *kept = arena_copy(linearity->arena, &form, 1, sizeof form);
  if (is_old)
    linearity->forms[value] = kept;
  return kept;
}

const Linear *linear_form(Linearity *linearity, NodeId value) {
  ASSERT(node_width(linearity->forest->graph, value) >= INDEX_WIDTH);
  return form_at(linearity, value, 0);
}

const Linear *access_form(Linearity *linearity, NodeId access) {
  return linear_form(linearity, node_operand(linearity->forest->graph, access, INDEX));
}

Linear linear_open_subscripts(Linearity *linearity, const Linear *form) {
  const Graph *graph = linearity->forest->graph;
  Linear opened = {.constant = form->constant};
  FOR_EACH (term, *form) {
    Linear value = {.count = 1, .items = {{term->node, term->loop, 1}}};
    if (!term->loop && node_opcode(graph, term->node) == OP_SUBSCRIPT)
      value = *linear_form(linearity, node_operand(graph, term->node, 0));
    if (!linear_combine(&opened, term->coefficient, &value, &opened))
      return *form;
  }
  return opened;
}
