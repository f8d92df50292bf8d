// The values that steer a nest, as exact functions of its points. Wrapping is kept: a value is
// known modulo 2^width, and is brought into range wherever its higher bits would matter.
#include "analysis/induction.h"
#include "support/text.h"
#include "systolic/nest_analysis.h"

#include <isl/ilp.h>
#include <isl/space.h>
#include <isl/val.h>

enum { MOST_PIECES = 16, MOST_QUOTIENTS = 4, WIDEST_VALUE = 64 };

static isl_val *power_of_two(isl_ctx *isl, uint32_t exponent) {
  return isl_val_2exp(isl_val_int_from_ui(isl, exponent));
}

static isl_pw_aff *add_constant(isl_pw_aff *value, isl_val *constant) {
  isl_set *domain = isl_pw_aff_domain(isl_pw_aff_copy(value));
  return isl_pw_aff_add(value, isl_pw_aff_val_on_domain(domain, constant));
}

// floor(value / 2^bits), as a few constant pieces where that will do, since isl is slow and others
// are stuck with quotients. Like all the functions here, it takes its operands.
static isl_pw_aff *high_part(isl_pw_aff *value, uint32_t bits) {
  isl_val *unit = power_of_two(isl_pw_aff_get_ctx(value), bits);
  isl_val *least =
      isl_val_floor(isl_val_div(isl_pw_aff_min_val(isl_pw_aff_copy(value)), isl_val_copy(unit)));
  isl_val *most =
      isl_val_floor(isl_val_div(isl_pw_aff_max_val(isl_pw_aff_copy(value)), isl_val_copy(unit)));
  isl_val *spread = isl_val_sub(most, isl_val_copy(least));
  isl_pw_aff *part;
  if (isl_val_is_int(spread) && isl_val_cmp_si(spread, 1) <= 0) {
    isl_val *next = isl_val_mul(isl_val_add_ui(isl_val_copy(least), 1), unit);
    isl_set *domain = isl_pw_aff_domain(isl_pw_aff_copy(value));
    isl_set *above = isl_pw_aff_nonneg_set(add_constant(value, isl_val_neg(next)));
    isl_set *below = isl_set_subtract(isl_set_copy(domain), isl_set_copy(above));
    part = isl_val_is_zero(spread)
               ? isl_pw_aff_val_on_domain(isl_set_copy(domain), isl_val_copy(least))
               : isl_pw_aff_union_add(
                     isl_pw_aff_val_on_domain(isl_set_copy(below), isl_val_copy(least)),
                     isl_pw_aff_val_on_domain(isl_set_copy(above),
                                              isl_val_add_ui(isl_val_copy(least), 1)));
    isl_set_free(domain);
    isl_set_free(above);
    isl_set_free(below);
  } else {
    part = isl_pw_aff_floor(isl_pw_aff_scale_down_val(value, unit));
  }
  isl_val_free(least);
  isl_val_free(spread);
  return part;
}

static isl_pw_aff *shifted_left(isl_pw_aff *value, uint32_t bits) {
  return isl_pw_aff_scale_val(value, power_of_two(isl_pw_aff_get_ctx(value), bits));
}

static isl_pw_aff *in_range(isl_pw_aff *value, uint32_t width, bool is_signed) {
  if (!width)
    return isl_pw_aff_scale_val(value, isl_val_zero(isl_pw_aff_get_ctx(value)));
  isl_pw_aff *biased = isl_pw_aff_copy(value);
  if (is_signed)
    biased = add_constant(biased, power_of_two(isl_pw_aff_get_ctx(value), width - 1));
  return isl_pw_aff_sub(value, shifted_left(high_part(biased, width), width));
}

bool is_affine(const Nests *nests, NodeId id) {
  return node_is_constant(nests->graph, id) ? node_width(nests->graph, id) <= WIDEST_VALUE
                                            : nests->facts[id].value != NULL;
}

static isl_val *signed_constant(const Nests *nests, NodeId id) {
  Bits bits = bits_resize(constant_bits(nests->graph, id), 64, node_width(nests->graph, id) > 1);
  return isl_val_int_from_si(nests->isl, (long)bits.words[0]);
}

static isl_pw_aff *residue_in(const Nests *nests, BlockId block, NodeId id) {
  if (node_is_constant(nests->graph, id))
    return isl_pw_aff_val_on_domain(isl_set_copy(nests->domains[block]),
                                    signed_constant(nests, id));
  isl_pw_aff *value = isl_pw_aff_copy(nests->facts[id].value);
  if (graph_node(nests->graph, id)->block == block)
    return value;
  return isl_pw_aff_pullback_pw_multi_aff(
      value, isl_pw_multi_aff_from_map(latest_point(nests, block, id)));
}

isl_pw_aff *number_in(const Nests *nests, BlockId block, NodeId id, bool is_signed) {
  if (!is_affine(nests, id))
    return NULL;
  return in_range(residue_in(nests, block, id), node_width(nests->graph, id), is_signed);
}

isl_set *points_where(const Nests *nests, BlockId block, NodeId bit) {
  if (is_affine(nests, bit))
    return simplified(isl_pw_aff_non_zero_set(number_in(nests, block, bit, false)));
  if (!nests->facts[bit].when)
    return isl_set_copy(nests->domains[block]);
  return isl_map_domain(isl_map_intersect_range(latest_point(nests, block, bit),
                                                isl_set_copy(nests->facts[bit].when)));
}

static isl_pw_aff *indicator(const Nests *nests, BlockId block, isl_set *set) {
  return isl_pw_aff_intersect_domain(isl_set_indicator_function(set),
                                     isl_set_copy(nests->domains[block]));
}

static isl_set *comparison(const Nests *nests, const Node *node) {
  bool is_signed =
      opcode_is_signed(node->opcode) || node->opcode == OP_EQUAL || node->opcode == OP_NOT_EQUAL;
  isl_pw_aff *left = number_in(nests, node->block, node->operands[0], is_signed);
  isl_pw_aff *right = number_in(nests, node->block, node->operands[1], is_signed);
  switch (node->opcode) {
  case OP_EQUAL:
    return isl_pw_aff_eq_set(left, right);
  case OP_NOT_EQUAL:
    return isl_pw_aff_ne_set(left, right);
  case OP_LESS:
  case OP_SIGNED_LESS:
    return isl_pw_aff_lt_set(left, right);
  default:
    return isl_pw_aff_le_set(left, right);
  }
}

// Of the two operands' sets: an AND, or an OR.
static isl_set *junction(const Nests *nests, const Node *node) {
  isl_set *left = points_where(nests, node->block, node->operands[0]);
  isl_set *right = points_where(nests, node->block, node->operands[1]);
  return node->opcode == OP_AND ? isl_set_intersect(left, right) : isl_set_union(left, right);
}

// LLVM writes sums and differences with these where it knows the bits.
static isl_pw_aff *logic_with_constant(const Nests *nests, const Node *node) {
  NodeId mask = node->operands[1];
  if (!node_is_constant(nests->graph, mask))
    return NULL;
  Bits bits = constant_bits(nests->graph, mask);
  isl_pw_aff *value = residue_in(nests, node->block, node->operands[0]);
  isl_pw_aff *common = in_range(isl_pw_aff_copy(value), 0, false);
  for (uint32_t end = 1, edges = 0; common && end <= node->width; end++) {
    bool is_below = bits_get(bits, end - 1), is_above = end < node->width && bits_get(bits, end);
    if (is_below == is_above)
      continue;
    isl_pw_aff *low = in_range(isl_pw_aff_copy(value), end, false);
    common = is_below ? isl_pw_aff_add(common, low) : isl_pw_aff_sub(common, low);
    if (++edges > MOST_QUOTIENTS)
      common = isl_pw_aff_free(common);
  }
  if (!common || node->opcode == OP_AND) {
    isl_pw_aff_free(value);
    return common;
  }
  return isl_pw_aff_sub(add_constant(value, signed_constant(nests, mask)),
                        shifted_left(common, node->opcode == OP_XOR));
}

static isl_pw_aff *factor(const Nests *nests, const Node *node, uint32_t index) {
  NodeId operand = node->operands[index];
  return node_width(nests->graph, operand) == node->width
             ? residue_in(nests, node->block, operand)
             : number_in(nests, node->block, operand, opcode_is_signed(node->opcode));
}

static isl_pw_aff *division(const Nests *nests, const Node *node) {
  uint64_t divisor;
  if (!node_as_unsigned(nests->graph, node->operands[1], &divisor) || !divisor ||
      bits_is_negative(constant_bits(nests->graph, node->operands[1])))
    return NULL;
  isl_pw_aff *left =
      number_in(nests, node->block, node->operands[0], opcode_is_signed(node->opcode));
  isl_pw_aff *right = residue_in(nests, node->block, node->operands[1]);
  return node->opcode == OP_DIVIDE || node->opcode == OP_SIGNED_DIVIDE
             ? isl_pw_aff_tdiv_q(left, right)
             : isl_pw_aff_tdiv_r(left, right);
}

static isl_pw_aff *operand_of(const Nests *nests, const Node *node, uint32_t index) {
  return residue_in(nests, node->block, node->operands[index]);
}

// Of affine operands.
static isl_pw_aff *operation(const Nests *nests, const Node *node) {
  const Graph *graph = nests->graph;
  BlockId block = node->block;
  if (opcode_traits[node->opcode].kind == KIND_COMPARISON)
    return indicator(nests, block, comparison(nests, node));
  switch (node->opcode) {
  case OP_SUBSCRIPT:
    return operand_of(nests, node, 0);
  case OP_SLICE:
    return node->attribute ? high_part(operand_of(nests, node, 0), node->attribute)
                           : operand_of(nests, node, 0);
  case OP_CONCAT:
    return isl_pw_aff_add(
        shifted_left(operand_of(nests, node, 0), node_width(graph, node->operands[1])),
        number_in(nests, block, node->operands[1], false));
  case OP_ZERO_EXTEND:
  case OP_SIGN_EXTEND:
    return number_in(nests, block, node->operands[0], node->opcode == OP_SIGN_EXTEND);
  case OP_NOT:
    return add_constant(isl_pw_aff_neg(operand_of(nests, node, 0)), isl_val_negone(nests->isl));
  case OP_AND:
  case OP_OR:
    return node->width == 1 ? indicator(nests, block, junction(nests, node))
                            : logic_with_constant(nests, node);
  case OP_XOR:
    return node->width == 1 ? isl_pw_aff_add(operand_of(nests, node, 0), operand_of(nests, node, 1))
                            : logic_with_constant(nests, node);
  case OP_SELECT:
    return isl_pw_aff_cond(number_in(nests, block, node->operands[0], false),
                           operand_of(nests, node, 1), operand_of(nests, node, 2));
  case OP_ADD:
    return isl_pw_aff_add(operand_of(nests, node, 0), operand_of(nests, node, 1));
  case OP_SUBTRACT:
    return isl_pw_aff_sub(operand_of(nests, node, 0), operand_of(nests, node, 1));
  case OP_MULTIPLY:
  case OP_SIGNED_MULTIPLY:
    if (!node_is_constant(graph, node->operands[0]) && !node_is_constant(graph, node->operands[1]))
      return NULL;
    return isl_pw_aff_mul(factor(nests, node, 0), factor(nests, node, 1));
  case OP_DIVIDE:
  case OP_SIGNED_DIVIDE:
  case OP_REMAINDER:
  case OP_SIGNED_REMAINDER:
    return division(nests, node);
  default:
    return NULL;
  }
}

static isl_stat check_quotients(isl_set *domain, isl_aff *piece, void *unused) {
  (void)unused;
  bool is_simple = isl_aff_dim(piece, isl_dim_div) <= MOST_QUOTIENTS;
  isl_set_free(domain);
  isl_aff_free(piece);
  return is_simple ? isl_stat_ok : isl_stat_error;
}

static isl_pw_aff *if_manageable(isl_pw_aff *value) {
  if (!value)
    return NULL;
  value = isl_pw_aff_coalesce(value);
  return isl_pw_aff_n_piece(value) <= MOST_PIECES &&
                 isl_pw_aff_foreach_piece(value, check_quotients, NULL) == isl_stat_ok
             ? value
             : isl_pw_aff_free(value);
}

static NodeId blame_of(const Nests *nests, NodeId id) {
  return nests->facts[id].blame ? nests->facts[id].blame : id;
}

static NodeFacts *forget(Nests *nests, NodeId id) {
  NodeFacts *facts = &nests->facts[id];
  facts->value = isl_pw_aff_free(facts->value);
  facts->when = isl_set_free(facts->when);
  facts->blame = NO_NODE;
  return facts;
}

static void evaluate_node(Nests *nests, NodeId id) {
  const Node *node = graph_node(nests->graph, id);
  NodeFacts *facts = forget(nests, id);
  if (!facts->steers || node_kind(nests->graph, id) == KIND_EFFECT || node->width > WIDEST_VALUE)
    return;
  for (uint32_t index = 0; index < node->operand_count; index++)
    if (!is_affine(nests, node->operands[index]))
      facts->blame = blame_of(nests, node->operands[index]);
  if (!facts->blame)
    facts->value = if_manageable(operation(nests, node));
  else if (node->width == 1 && (node->opcode == OP_AND || node->opcode == OP_OR))
    facts->when = simplified(junction(nests, node));
}

// LLVM may widen a narrow counter, whose next value is then extended from the low bits of a sum.
static int64_t widened_step(const Graph *graph, NodeId counter, NodeId next) {
  if (node_opcode(graph, next) != OP_ZERO_EXTEND && node_opcode(graph, next) != OP_SIGN_EXTEND)
    return 0;
  const Node *low = graph_node(graph, node_operand(graph, next, 0));
  int64_t step;
  return low->opcode == OP_SLICE && !low->attribute &&
                 strip_offset(graph, low->operands[0], &step) == counter
             ? step
             : 0;
}

// From the value of the first iteration, and that of the others.
static isl_pw_aff *first_and_later(const Nests *nests, const Loop *loop, NodeId first,
                                   isl_pw_aff *later) {
  isl_set *domain = nests->domains[loop->header];
  isl_set *start = isl_set_fix_si(isl_set_copy(domain), isl_dim_set, loop->depth - 1, 0);
  isl_set *rest = isl_set_lower_bound_si(isl_set_copy(domain), isl_dim_set, loop->depth - 1, 1);
  return if_manageable(isl_pw_aff_union_add(
      isl_pw_aff_intersect_domain(residue_in(nests, loop->header, first), start),
      isl_pw_aff_intersect_domain(later, rest)));
}

static void evaluate_counter(Nests *nests, const Loop *loop, uint32_t position) {
  const Graph *graph = nests->graph;
  NodeId id = graph_block(graph, loop->header)->parameters.items[position];
  NodeId first = loop_first_value(graph, loop, position);
  NodeId next = loop_next_value(graph, loop, position);
  NodeFacts *facts = forget(nests, id);
  int64_t narrow_step = widened_step(graph, id, next);
  int64_t step = narrow_step ? narrow_step : induction_step(graph, loop, position);
  if (!step || node_width(graph, id) > WIDEST_VALUE)
    return;
  if (!is_affine(nests, first)) {
    facts->blame = blame_of(nests, first);
    return;
  }
  isl_pw_aff *rounds = isl_pw_aff_var_on_domain(
      isl_local_space_from_space(isl_set_get_space(nests->domains[loop->header])), isl_dim_set,
      loop->depth - 1);
  facts->value =
      isl_pw_aff_add(residue_in(nests, loop->header, first),
                     isl_pw_aff_scale_val(rounds, isl_val_int_from_si(nests->isl, (long)step)));
  if (narrow_step)
    facts->value =
        first_and_later(nests, loop, first,
                        in_range(facts->value, node_width(graph, node_operand(graph, next, 0)),
                                 node_opcode(graph, next) == OP_SIGN_EXTEND));
}

void evaluate_block(Nests *nests, BlockId block) {
  FOR_EACH (node, graph_block(nests->graph, block)->nodes)
    evaluate_node(nests, *node);
}

// LLVM may carry a function of the counters round the loop, or a constant if it runs twice.
static bool evaluate_follower(Nests *nests, const Loop *loop, uint32_t position) {
  const Graph *graph = nests->graph;
  NodeId id = graph_block(graph, loop->header)->parameters.items[position];
  NodeId first = loop_first_value(graph, loop, position);
  NodeId next = loop_next_value(graph, loop, position);
  if (!nests->facts[id].steers || is_affine(nests, id) || !is_affine(nests, first) ||
      !is_affine(nests, next))
    return false;
  isl_pw_aff *later = isl_pw_aff_pullback_multi_aff(residue_in(nests, loop->header, next),
                                                    iterations_on(nests, loop->depth, -1));
  forget(nests, id)->value = first_and_later(nests, loop, first, later);
  return is_affine(nests, id);
}

void evaluate_loop(Nests *nests, const Loop *loop, BlockVector blocks) {
  uint32_t parameters = graph_block(nests->graph, loop->header)->parameters.count;
  for (uint32_t position = 0; position < parameters; position++)
    evaluate_counter(nests, loop, position);
  for (bool has_more = true; has_more;) {
    FOR_EACH (block, blocks)
      evaluate_block(nests, *block);
    has_more = false;
    for (uint32_t position = 0; position < parameters; position++)
      has_more |= evaluate_follower(nests, loop, position);
  }
}

void refuse_as_not_affine(const Nests *nests, Location location, const char *what, NodeId id) {
  const Graph *graph = nests->graph;
  const Node *cause = graph_node(graph, blame_of(nests, id));
  if (cause->opcode == OP_INPUT)
    fail_at(location, "%s depends on the argument '%s', which is not a constant" NEST_HINT, what,
            graph->interface->arguments.items[cause->attribute].name);
  if (cause->opcode == OP_LOAD)
    fail_at(location, "%s depends on the contents of '%s', so it is not affine" NEST_HINT, what,
            graph_memory(graph, cause->attribute)->name);
  if (cause->opcode == OP_PARAMETER)
    fail_at(location, "%s depends on %s, which does not change by a constant step" NEST_HINT, what,
            cause->name ? text_format(nests->arena, "'%s'", cause->name) : "a variable");
  fail_at(location, "%s is not an affine function of the loop counters" NEST_HINT, what);
}
