#include "opt/lower.h"
#include "support/number.h"

typedef struct {
  uint32_t shift;
  bool is_negative;
} Digit;

// The constant in canonical signed digits, of which no form has fewer.
static uint32_t signed_digits(Bits constant, Digit *digits) {
  uint32_t count = 0;
  bool carry = false;
  for (uint32_t bit = 0; bit < constant.width; bit++) {
    if (bits_get(constant, bit) == carry)
      continue;
    carry = bit + 1 < constant.width && bits_get(constant, bit + 1);
    digits[count++] = (Digit){bit, carry};
  }
  return count;
}

// The sum of the shifted copies, or its negation where all digits are negative.
static NodeId sum_digits(Builder *builder, NodeId value, const Digit *digits, uint32_t count,
                         bool *is_negated) {
  if (count == 1) {
    *is_negated = digits->is_negative;
    return build_immediate(builder, OP_SHIFT_LEFT, value, digits->shift);
  }
  bool low_negated, high_negated;
  NodeId low = sum_digits(builder, value, digits, count / 2, &low_negated);
  NodeId high = sum_digits(builder, value, digits + count / 2, count - count / 2, &high_negated);
  *is_negated = low_negated && high_negated;
  if (low_negated == high_negated)
    return build_binary(builder, OP_ADD, low, high);
  return build_binary(builder, OP_SUBTRACT, low_negated ? high : low, low_negated ? low : high);
}

static double area_of(const Target *target, Operator shape) {
  return library_weigh(target->library, operator_cost(target->library, shape, target->budget).area);
}

static NodeId as_shifts_and_adds(Builder *builder, const Target *target, Operator shape,
                                 NodeId value, NodeId constant, bool may_take_blocks) {
  bool is_signed = opcode_is_signed(shape.opcode), is_negated;
  Digit digits[MAXIMUM_WIDTH];
  uint32_t count = signed_digits(
      bits_resize(constant_bits(builder->graph, constant), shape.width, is_signed), digits);
  uint32_t width = MIN(shape.left_width + 3, shape.width);
  // An adder brings its share of pipeline registers, which a DSP block has inside.
  double adders =
      1.5 * (count - 1) * area_of(target, (Operator){OP_ADD, width, width, width, false});
  if (!count || (count > 2 && may_take_blocks && adders > area_of(target, shape)))
    return NO_NODE;
  NodeId sum = sum_digits(builder, build_resize(builder, value, shape.width, is_signed), digits,
                          count, &is_negated);
  return is_negated ? build_negate(builder, sum) : sum;
}

typedef struct {
  Builder *builder;
  Operator shape;
  NodeId left, right;
} Rows;

// The left factor times `count` bits of the right one. The top bit of a signed factor counts
// against the product, which the caller sees to where that row stands alone.
static NodeId sum_rows(const Rows *rows, uint32_t first, uint32_t count) {
  Builder *builder = rows->builder;
  Operator shape = rows->shape;
  bool is_signed = opcode_is_signed(shape.opcode);
  uint32_t width = MIN(shape.width - first, shape.left_width + (count > 1 ? count : 0));
  if (count == 1)
    return build_select(builder, build_slice(builder, rows->right, first, 1),
                        build_slice(builder, rows->left, 0, width),
                        build_constant(builder, width, 0));
  uint32_t half = (count + 1) / 2, rest = width - half;
  NodeId low = build_resize(builder, sum_rows(rows, first, half), width, is_signed);
  NodeId high = build_resize(builder, sum_rows(rows, first + half, count - half), rest, is_signed);
  bool is_sign_row = is_signed && first + half + 1 == shape.right_width;
  NodeId sum = build_binary(builder, is_sign_row ? OP_SUBTRACT : OP_ADD,
                            build_slice(builder, low, half, rest), high);
  return build_concat(builder, sum, build_slice(builder, low, 0, half));
}

// A tree of adders, in which synthesis sees no multiplier and the scheduler may put registers.
static NodeId as_rows(Builder *builder, Operator shape, NodeId left, NodeId right) {
  bool is_signed = opcode_is_signed(shape.opcode);
  NodeId sum = sum_rows(&(Rows){builder, shape, left, right}, 0, shape.right_width);
  sum = build_resize(builder, sum, shape.width, is_signed);
  return is_signed && shape.right_width == 1 ? build_negate(builder, sum) : sum;
}

// Where to cut a factor so that the parts fill whole DSP blocks.
static uint32_t cut_point(const Library *library, uint32_t width) {
  uint32_t tile = library->dsp_widths[1] ? library->dsp_widths[1] - 1 : 1;
  return MAX((uint32_t)divide_up(width - 1, tile) / 2, 1U) * tile;
}

static NodeId as_two_products(Builder *builder, Lowering *lowering, Operator shape, NodeId wide,
                              NodeId other) {
  bool is_signed = opcode_is_signed(shape.opcode);
  uint32_t cut = cut_point(lowering->target->library, shape.left_width), rest = shape.width - cut;
  NodeId low = build_resize(builder, build_slice(builder, wide, 0, cut), cut + is_signed, false);
  NodeId high = build_slice(builder, wide, cut, shape.left_width - cut);
  low = lower_product(builder, lowering, shape.width, low, other, is_signed);
  high = lower_product(builder, lowering, rest, high, other, is_signed);
  NodeId sum = build_binary(builder, OP_ADD, high, build_slice(builder, low, cut, rest));
  return build_concat(builder, sum, build_slice(builder, low, 0, cut));
}

// Synthesis does not spread registers through a multiplier of several blocks, so one that is too
// slow for a cycle is cut up for the scheduler to pipeline.
static bool needs_cutting(const Target *target, Operator shape) {
  enum { SMALLEST_CUT = 4 };
  const uint32_t *tile = target->library->dsp_widths;
  uint32_t sign = !opcode_is_signed(shape.opcode);
  bool is_one_block = shape.left_width + sign <= tile[0] && shape.right_width + sign <= tile[1];
  return !is_one_block && shape.left_width > MAX(tile[1], (uint32_t)SMALLEST_CUT) &&
         operator_cost(target->library, shape, INT32_MAX / 2).input_delay > target->budget;
}

NodeId lower_product(Builder *builder, Lowering *lowering, uint32_t width, NodeId left,
                     NodeId right, bool is_signed) {
  const Target *target = lowering->target;
  const Graph *graph = builder->graph;
  if (node_is_constant(graph, left) ||
      (!node_is_constant(graph, right) && node_width(graph, right) > node_width(graph, left))) {
    NodeId first = right;
    right = left;
    left = first;
  }
  uint32_t left_width = MIN(node_width(graph, left), width),
           right_width = MIN(node_width(graph, right), width);
  Operator shape = {is_signed ? OP_SIGNED_MULTIPLY : OP_MULTIPLY,
                    MIN(width, left_width + right_width), left_width, right_width, false};
  left = build_slice(builder, left, 0, left_width);
  right = build_slice(builder, right, 0, right_width);
  bool has_blocks = target->library->dsp_widths[0];
  double blocks = operator_cost(target->library, shape, target->budget).area.dsp;
  bool spills = lowering->spills && (!has_blocks || MAX(blocks, 1) > lowering->blocks_left);
  NodeId product =
      node_is_constant(graph, right) && !lowering->keeps_multipliers
          ? as_shifts_and_adds(builder, target, shape, left, right, has_blocks && !spills)
          : NO_NODE;
  if (!product && spills)
    product = as_rows(builder, shape, left, right);
  Operator turned = {shape.opcode, shape.width, right_width, left_width, false};
  if (!product && needs_cutting(target, right_width > left_width ? turned : shape))
    product = right_width > left_width ? as_two_products(builder, lowering, turned, right, left)
                                       : as_two_products(builder, lowering, shape, left, right);
  if (!product) {
    product = build_multiply(builder, shape.width, left, right, is_signed);
    lowering->blocks_left -= blocks;
  }
  return build_resize(builder, product, width, is_signed);
}
