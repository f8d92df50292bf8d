// Seeded random expressions, rich in wiring, constants and predicates, for property tests.
#pragma once

#include "ir/builder.h"
#include "ir/evaluate.h"
#include "ir/interpreter.h"
#include "support/number.h"

typedef struct {
  Builder builder;
  uint64_t state;
  uint32_t widest;
  bool is_raw;     // adds nodes as they are, without the builder's simplifications
  NodeVector pool; // values to use again
} Generator;

static inline uint32_t random_below(Generator *generator, uint32_t limit) {
  return (uint32_t)(random_next(&generator->state) % limit);
}

static inline uint32_t random_width(Generator *generator, uint32_t widest) {
  static const uint32_t usual[] = {1, 1, 1, 2, 3, 4, 8, 8, 16, 31, 32, 32, 33, 64, 65, 512, 1024};
  uint32_t width = usual[random_below(generator, COUNT_OF(usual))];
  return width <= widest && random_below(generator, 4) ? width
                                                       : 1 + random_below(generator, widest);
}

// Often a value at which something special happens.
static inline Bits random_bits(Generator *generator, uint32_t width) {
  Bits value = {.width = width}, one = bits_from_unsigned(width, 1);
  random_word(&generator->state, width, value.words);
  uint32_t place = random_below(generator, 2) ? width - 1 : random_below(generator, width);
  switch (random_below(generator, 8)) {
  case 0:
    return bits_from_signed(width, (int64_t)random_below(generator, 3) - 1);
  case 1:
    return bits_from_signed(width, (int64_t)random_below(generator, 40) - 8);
  case 2:
    return bits_shift_left(one, place);
  case 3:
    return bits_subtract(bits_shift_left(one, place), one);
  case 4:
    return bits_shift_right(value, random_below(generator, width), true);
  case 5:
    return bits_shift_left(bits_negate(one), place);
  default:
    return value;
  }
}

static inline NodeId add_random_node(Generator *generator, Node node) {
  if (generator->is_raw)
    return graph_add_node(generator->builder.graph, &node);
  return build_node(&generator->builder, node.opcode, node.width, node.attribute, node.operands,
                    node.operand_count);
}

// A constant, or a value of the pool made to fit.
static inline NodeId random_leaf(Generator *generator, uint32_t width) {
  const Graph *graph = generator->builder.graph;
  NodeVector pool = generator->pool;
  if (!random_below(generator, 3))
    return build_bits(&generator->builder, random_bits(generator, width));
  NodeId value = NO_NODE;
  for (uint32_t tries = 0; tries < 4; tries++) {
    uint32_t reach = random_below(generator, 2) ? MIN(pool.count, 4) : pool.count;
    value = pool.items[pool.count - 1 - random_below(generator, reach)];
    if (node_width(graph, value) == width)
      return value;
  }
  Node node = {.width = width, .operands = &value, .operand_count = 1};
  if (node_width(graph, value) > width) {
    node.opcode = OP_SLICE;
    node.attribute = random_below(generator, node_width(graph, value) - width + 1);
  } else {
    node.opcode = random_below(generator, 2) ? OP_ZERO_EXTEND : OP_SIGN_EXTEND;
  }
  return add_random_node(generator, node);
}

// Any pure operation but divmod that can give this width.
static inline Opcode random_opcode(Generator *generator, uint32_t width) {
  for (;;) {
    Opcode last = random_below(generator, 3) ? OP_SIGNED_LESS_EQUAL : OP_SELECT;
    Opcode opcode = (Opcode)(OP_SLICE + random_below(generator, last - OP_SLICE + 1));
    if (opcode != OP_LONG_DIVIDE &&
        (width == 1 ? opcode != OP_CONCAT : opcode_traits[opcode].kind != KIND_COMPARISON))
      return opcode;
  }
}

static inline void choose_operand_widths(Generator *generator, Node *node, uint32_t *widths) {
  uint32_t width = node->width;
  widths[0] = widths[1] = widths[2] = width;
  if (node->opcode == OP_SLICE) {
    uint32_t other = random_width(generator, generator->widest);
    widths[0] = MAX(width, other);
    node->attribute = random_below(generator, 2) * random_below(generator, widths[0] - width + 1);
  } else if (node->opcode == OP_CONCAT) {
    widths[0] = random_width(generator, width - 1);
    widths[1] = width - widths[0];
  } else if (node->opcode == OP_SELECT) {
    widths[0] = 1;
  } else if (node->opcode == OP_AFTER || opcode_is_shift(node->opcode)) {
    widths[1] = random_width(generator, generator->widest);
  } else if (opcode_traits[node->opcode].kind == KIND_COMPARISON) {
    widths[0] = widths[1] = random_width(generator, generator->widest);
  } else if (opcode_traits[node->opcode].kind == KIND_WIRING || opcode_is_multiply(node->opcode)) {
    widths[0] = random_width(generator, width);
    widths[1] = random_width(generator, width);
  }
}

static inline NodeId random_value(Generator *generator, uint32_t width, uint32_t depth) {
  if (!depth || !random_below(generator, 6))
    return random_leaf(generator, width);
  NodeId operands[3];
  uint32_t widths[3];
  Node node = {.opcode = random_opcode(generator, width), .width = width, .operands = operands};
  node.operand_count = (uint32_t)opcode_traits[node.opcode].operand_count;
  choose_operand_widths(generator, &node, widths);
  for (uint32_t i = 0; i < MIN(node.operand_count, COUNT_OF(operands)); i++)
    operands[i] = random_value(generator, widths[i], random_below(generator, 3) ? depth - 1 : 0);
  NodeId value = add_random_node(generator, node);
  if (!random_below(generator, 3) && !node_is_constant(generator->builder.graph, value))
    PUSH(generator->builder.graph->arena, &generator->pool, value);
  return value;
}

// Of a constant, or of a pure node whose operands have theirs in `values`.
static inline Bits node_value(const Graph *graph, NodeId id, const Bits *values) {
  const Node *node = graph_node(graph, id);
  if (node->opcode == OP_CONSTANT)
    return constant_bits(graph, id);
  Bits operands[3];
  for (uint32_t i = 0; i < node->operand_count; i++)
    operands[i] = values[node->operands[i]];
  return evaluate(node, operands);
}
