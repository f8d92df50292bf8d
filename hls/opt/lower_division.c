#include "opt/lower.h"
#include "support/number.h"

typedef struct {
  NodeId quotient, remainder;
} Division;

// The bits of an unsigned value that can be set.
static NodeId trimmed(Builder *builder, NodeId value) {
  const Graph *graph = builder->graph;
  if (node_opcode(graph, value) == OP_ZERO_EXTEND)
    return node_operand(graph, value, 0);
  uint32_t width = node_width(graph, value);
  while (node_is_constant(graph, value) && width > 1 &&
         !bits_get(constant_bits(graph, value), width - 1))
    width--;
  return build_slice(builder, value, 0, width);
}

// The least shift for which x * ceil(2^shift / d) >> shift is x / d for every x of that width: the
// rounding error, times x, must stay below 2^shift (Granlund and Montgomery).
static Bits reciprocal(Bits divisor, uint32_t dividend_width, uint32_t *shift) {
  uint32_t width = dividend_width + divisor.width + 1;
  Bits one = bits_from_unsigned(width, 1), remainder;
  divisor = bits_resize(divisor, width, false);
  for (*shift = dividend_width;; ++*shift) {
    Bits quotient = bits_divide(bits_shift_left(one, *shift), divisor, &remainder);
    if (!bits_less(bits_shift_left(one, *shift - dividend_width), bits_subtract(divisor, remainder),
                   false))
      return bits_add(quotient, one);
  }
}

static Division divide_by_constant(Builder *builder, Lowering *lowering, NodeId dividend,
                                   NodeId divisor) {
  const Graph *graph = builder->graph;
  uint32_t width = node_width(graph, dividend), divisor_width = node_width(graph, divisor),
           zeros = 0, shift;
  if (divisor_width > width)
    return (Division){build_bit(builder, false), dividend};
  while (!bits_get(constant_bits(graph, divisor), zeros))
    zeros++;
  NodeId quotient = build_slice(builder, dividend, zeros, width - zeros);
  if (zeros + 1 < divisor_width) {
    Bits odd = constant_bits(graph, build_slice(builder, divisor, zeros, divisor_width - zeros));
    NodeId factor = trimmed(builder, build_bits(builder, reciprocal(odd, width - zeros, &shift)));
    uint32_t quotient_width = width - divisor_width + 1;
    NodeId product =
        lower_product(builder, lowering, shift + quotient_width, quotient, factor, false);
    quotient = build_slice(builder, product, shift, quotient_width);
  }
  NodeId multiple = lower_product(builder, lowering, divisor_width, quotient, divisor, false);
  return (Division){quotient,
                    build_binary(builder, OP_SUBTRACT,
                                 build_slice(builder, dividend, 0, divisor_width), multiple)};
}

static Division divide_unsigned(Builder *builder, Lowering *lowering, NodeId dividend,
                                NodeId divisor) {
  const Graph *graph = builder->graph;
  uint32_t width = node_width(graph, dividend), divisor_width = node_width(graph, divisor);
  if (node_is_constant(graph, divisor) && 2 * width + 2 <= MAXIMUM_WIDTH)
    return divide_by_constant(builder, lowering, dividend, divisor);
  if (width + divisor_width > MAXIMUM_WIDTH)
    fail_at(builder->location,
            "a division of more than %d bits is not supported\ndivide narrower values",
            MAXIMUM_WIDTH / 2);
  NodeId both = build_node(builder, OP_LONG_DIVIDE, width + divisor_width, 0,
                           (NodeId[]){dividend, divisor}, 2);
  return (Division){build_slice(builder, both, 0, width),
                    build_slice(builder, both, width, divisor_width)};
}

static NodeId negate_if(Builder *builder, NodeId condition, NodeId value) {
  uint32_t width = node_width(builder->graph, value);
  NodeId flipped =
      build_binary(builder, OP_XOR, value, build_resize(builder, condition, width, true));
  return build_binary(builder, OP_ADD, flipped, build_resize(builder, condition, width, false));
}

static NodeId magnitude(Builder *builder, NodeId value, NodeId is_negative) {
  if (node_opcode(builder->graph, value) == OP_SIGN_EXTEND &&
      !node_is_constant(builder->graph, is_negative))
    value = node_operand(builder->graph, value, 0);
  return trimmed(builder, negate_if(builder, is_negative, value));
}

// Rounding toward zero adds just under one divisor to a negative dividend.
static NodeId divide_by_power_of_two(Builder *builder, NodeId dividend, uint32_t shift) {
  NodeId bias = build_resize(builder, build_sign_bit(builder, dividend), shift, true);
  bias = build_resize(builder, bias, node_width(builder->graph, dividend), false);
  return build_immediate(builder, OP_SIGNED_SHIFT_RIGHT,
                         build_binary(builder, OP_ADD, dividend, bias), shift);
}

NodeId lower_division(Builder *builder, Lowering *lowering, Opcode opcode, NodeId dividend,
                      NodeId divisor) {
  const Graph *graph = builder->graph;
  uint32_t width = node_width(graph, dividend);
  bool is_signed = opcode_is_signed(opcode),
       is_quotient = opcode == OP_DIVIDE || opcode == OP_SIGNED_DIVIDE;
  uint64_t constant;
  if (node_is_value(graph, divisor, 0))
    return divisor;
  if (opcode == OP_SIGNED_DIVIDE && node_as_unsigned(graph, divisor, &constant) &&
      is_power_of_two(constant) && constant > 1 && bit_length(constant) < width)
    return divide_by_power_of_two(builder, dividend, trailing_zeros(constant));
  NodeId is_negative = is_signed ? build_sign_bit(builder, dividend) : build_bit(builder, false);
  NodeId divisor_is_negative = is_signed ? build_sign_bit(builder, divisor) : is_negative;
  NodeId size = magnitude(builder, dividend, is_negative);
  Division division =
      divide_unsigned(builder, lowering, size, magnitude(builder, divisor, divisor_is_negative));
  if (is_quotient)
    is_negative = build_binary(builder, OP_XOR, is_negative, divisor_is_negative);
  NodeId result = negate_if(
      builder, is_negative,
      build_resize(builder, is_quotient ? division.quotient : division.remainder, width, false));
  return build_select(builder, build_immediate(builder, OP_EQUAL, divisor, 0),
                      build_constant(builder, width, 0), result);
}
