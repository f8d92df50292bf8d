#include "analysis/polynomial.h"

#include "analysis/value_ranges.h"
#include "support/number.h"

enum { DEEPEST = 48 }; // which bounds the recursion

Polynomials *polynomials_begin(Arena *arena, const LoopForest *forest) {
  Polynomials *polynomials = NEW(arena, Polynomials);
  *polynomials = (Polynomials){.arena = arena, .forest = forest};
  if (!forest->graph->is_verbatim)
    polynomials->ranges = value_ranges_find(arena, forest).of_node;
  return polynomials;
}

static void add_monomial(Polynomial *sum, Monomial added) {
  FOR_EACH (monomial, *sum)
    if (monomial->factors[0] == added.factors[0] && monomial->factors[1] == added.factors[1]) {
      monomial->coefficient += added.coefficient;
      if (!monomial->coefficient)
        *monomial = sum->items[--sum->count];
      return;
    }
  sum->is_unknown |= sum->count == MOST_MONOMIALS;
  if (added.coefficient && !sum->is_unknown)
    sum->items[sum->count++] = added;
}

Polynomial polynomial_constant(uint32_t value) {
  return (Polynomial){.items = {{.coefficient = value}}, .count = value != 0};
}

Polynomial polynomial_factor(NodeId value) {
  return value ? (Polynomial){.items = {{{value}, 1}}, .count = 1} : polynomial_constant(1);
}

Polynomial polynomial_add(Polynomial left, uint32_t factor, const Polynomial *right) {
  left.is_unknown |= right->is_unknown;
  FOR_EACH (monomial, *right)
    add_monomial(&left, (Monomial){{monomial->factors[0], monomial->factors[1]},
                                   factor * monomial->coefficient});
  return left;
}

static Polynomial polynomial_multiply(const Polynomial *left, const Polynomial *right) {
  Polynomial product = {.is_unknown = left->is_unknown || right->is_unknown};
  FOR_EACH (one, *left)
    FOR_EACH (other, *right) {
      NodeId first = one->factors[0], second = other->factors[0];
      NodeId third = MAX(one->factors[1], other->factors[1]);
      product.is_unknown |= first && second && third;
      add_monomial(&product, (Monomial){{MAX(first, second), third ? third : MIN(first, second)},
                                        one->coefficient * other->coefficient});
    }
  return product;
}

Polynomial polynomial_substitute(const Polynomial *polynomial, Substitution *substitution,
                                 const void *context) {
  Polynomial sum = {.is_unknown = polynomial->is_unknown};
  FOR_EACH (monomial, *polynomial) {
    Polynomial product = polynomial_constant(1);
    for (uint32_t index = 0; index < 2 && monomial->factors[index]; index++) {
      Polynomial factor = substitution(context, monomial->factors[index]);
      product = polynomial_multiply(&product, &factor);
    }
    sum = polynomial_add(sum, monomial->coefficient, &product);
  }
  return sum;
}

// A form that has the value's low `bits`, of which the value has at least as many.
static Polynomial low_form(Polynomials *polynomials, NodeId value, uint32_t bits, uint32_t depth);

static bool stays_within(const Polynomials *polynomials, NodeId value, int64_t addend,
                         bool is_signed) {
  if (!polynomials->ranges)
    return false;
  Range range = range_read_as(polynomials->ranges[value], is_signed);
  Range all = range_read_as(range_full(range.width), is_signed);
  return range.low + addend >= all.low && range.high + addend <= all.high;
}

// The same for the value's extension. A narrow value that may be negative is taken apart no
// further.
static Polynomial extended_form(Polynomials *polynomials, NodeId value, bool is_signed,
                                uint32_t bits, uint32_t depth) {
  const Graph *graph = polynomials->forest->graph;
  const Node *node = graph_node(graph, value);
  uint64_t number;
  if (node->width >= bits)
    return low_form(polynomials, value, bits, depth);
  if (node_as_unsigned(graph, value, &number))
    return polynomial_constant(
        (uint32_t)(is_signed ? (uint64_t)signed_value(number, node->width) : number));
  if (node->opcode == OP_ADD && node_as_unsigned(graph, node->operands[1], &number) &&
      depth < DEEPEST &&
      stays_within(polynomials, node->operands[0], signed_value(number, node->width), is_signed)) {
    Polynomial addend = polynomial_constant((uint32_t)signed_value(number, node->width));
    return polynomial_add(extended_form(polynomials, node->operands[0], is_signed, bits, depth + 1),
                          1, &addend);
  }
  bool is_unsigned = !is_signed || (polynomials->ranges &&
                                    range_read_as(polynomials->ranges[value], true).low >= 0);
  return is_unsigned ? polynomial_factor(value) : (Polynomial){.is_unknown = true};
}

static Polynomial derive(Polynomials *polynomials, NodeId value, uint32_t bits, uint32_t depth) {
  const Graph *graph = polynomials->forest->graph;
  const Node *node = graph_node(graph, value);
  const NodeId *operands = node->operands;
  bool is_signed = node->opcode == OP_SIGN_EXTEND || node->opcode == OP_SIGNED_MULTIPLY;
  if (node->opcode == OP_CONSTANT)
    return polynomial_constant((uint32_t)signed_value(node->words[0], MIN(node->width, 32U)));
  if (node->opcode == OP_ZERO_EXTEND || node->opcode == OP_SIGN_EXTEND ||
      (node->opcode == OP_SLICE && !node->attribute))
    return extended_form(polynomials, operands[0], is_signed, bits, depth);
  if (node->opcode != OP_CONCAT && node->opcode != OP_ADD && node->opcode != OP_SUBTRACT &&
      !opcode_is_multiply(node->opcode))
    return polynomial_factor(value);
  Polynomial right = extended_form(polynomials, operands[1], is_signed, bits, depth);
  uint32_t shift = node->opcode == OP_CONCAT ? node_width(graph, operands[1]) : 0;
  if (shift >= bits)
    return right;
  Polynomial left = extended_form(polynomials, operands[0], is_signed, bits - shift, depth);
  if (opcode_is_multiply(node->opcode))
    return polynomial_multiply(&left, &right);
  return node->opcode == OP_SUBTRACT ? polynomial_add(left, UINT32_MAX, &right)
                                     : polynomial_add(right, 1U << shift, &left);
}

static Polynomial low_form(Polynomials *polynomials, NodeId value, uint32_t bits, uint32_t depth) {
  uint32_t number = map_get(&polynomials->numbers, pair_key(value, bits));
  if (number)
    return polynomials->forms.items[number - 1];
  Polynomial form =
      depth < DEEPEST ? derive(polynomials, value, bits, depth + 1) : polynomial_factor(value);
  PUSH(polynomials->arena, &polynomials->forms, form.is_unknown ? polynomial_factor(value) : form);
  *map_slot(polynomials->arena, &polynomials->numbers, pair_key(value, bits)) =
      polynomials->forms.count;
  return LAST(polynomials->forms);
}

Polynomial polynomial_of(Polynomials *polynomials, NodeId value, bool is_signed) {
  return extended_form(polynomials, value, is_signed, INDEX_WIDTH, 0);
}

bool values_are_equal(Polynomials *polynomials, NodeId first, NodeId second) {
  Polynomial other = polynomial_of(polynomials, second, false);
  Polynomial difference =
      polynomial_add(polynomial_of(polynomials, first, false), UINT32_MAX, &other);
  return polynomial_is_zero(&difference);
}
