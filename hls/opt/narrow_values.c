// Computes only the bits that are neither known nor ignored. Each value is rebuilt narrow and
// extended to its old width; the builder then cancels the extensions against their users' slices.
// Above its demanded bits, such a value may differ from the old one.
#include "analysis/demand.h"
#include "opt/passes.h"
#include "support/number.h"

typedef struct {
  ValueRanges ranges;
  uint32_t *demanded;
} Narrower;

static Field node_field(const Rewriter *rewriter, NodeId old) {
  const Narrower *narrower = rewriter->context;
  return field_of(narrower->ranges.of_node[old], narrower->demanded[old]);
}

static Range operand_range(const Rewriter *rewriter, NodeId old, uint32_t index) {
  const Narrower *narrower = rewriter->context;
  return narrower->ranges.of_node[node_operand(rewriter->from, old, index)];
}

static NodeId operand_bits(Rewriter *rewriter, NodeId old, uint32_t index, uint32_t low,
                           uint32_t high) {
  return build_slice(&rewriter->builder, rewriter_operand(rewriter, old, index), low, high - low);
}

static NodeId shift_up(Builder *builder, NodeId value, uint32_t zeros) {
  return zeros ? build_concat(builder, value, build_constant(builder, zeros, 0)) : value;
}

// From the bits of a field to a value of the old width. The name goes to what does the work.
static NodeId restore(Rewriter *rewriter, NodeId old, NodeId narrow, Field field) {
  Builder *builder = &rewriter->builder;
  const Node *node = graph_node(rewriter->from, old);
  graph_name_node(builder->graph, narrow, node->name);
  return build_resize(builder, shift_up(builder, narrow, field.low), node->width, field.is_signed);
}

static NodeId narrow_logic(Rewriter *rewriter, NodeId old, Field field) {
  const Node *node = graph_node(rewriter->from, old);
  NodeId operands[3];
  for (uint32_t index = 0; index < node->operand_count; index++)
    operands[index] = node->opcode == OP_SELECT && !index
                          ? rewriter_operand(rewriter, old, index)
                          : operand_bits(rewriter, old, index, field.low, field.high);
  NodeId narrow = build_node(&rewriter->builder, node->opcode, field.high - field.low, 0, operands,
                             node->operand_count);
  return restore(rewriter, old, narrow, field);
}

// Where one side has low zeros, the other's low bits pass the adder by.
static NodeId narrow_sum(Rewriter *rewriter, NodeId old, Field field) {
  Builder *builder = &rewriter->builder;
  const Node *node = graph_node(rewriter->from, old);
  uint32_t passing = node->opcode == OP_ADD &&
                     operand_range(rewriter, old, 0).zeros > operand_range(rewriter, old, 1).zeros;
  uint32_t low = MIN(operand_range(rewriter, old, !passing).zeros, field.high - 1);
  NodeId left = operand_bits(rewriter, old, 0, low, field.high);
  NodeId sum =
      build_binary(builder, node->opcode, left, operand_bits(rewriter, old, 1, low, field.high));
  graph_name_node(builder->graph, sum, node->name);
  if (low)
    sum = build_concat(builder, sum, operand_bits(rewriter, old, passing, 0, low));
  return build_resize(builder, sum, node->width, field.is_signed);
}

typedef struct {
  NodeId value;
  uint32_t zeros;
  bool is_signed;
} Factor;

// A factor without the bits that are extension or low zeros, if `width` bits of the product count.
static Factor trim_factor(Rewriter *rewriter, NodeId old, uint32_t index, uint32_t width) {
  Builder *builder = &rewriter->builder;
  const Node *product = graph_node(rewriter->from, old);
  Range range = operand_range(rewriter, old, index);
  Field field = field_of(range, range.width);
  NodeId value = rewriter_operand(rewriter, old, index);
  if (range.width < width) { // the multiplier itself extends it
    field.is_signed = opcode_is_signed(product->opcode) && range_bits(range, false) == range.width;
    field.high = range_bits(range, field.is_signed);
  }
  Opcode opcode = node_opcode(builder->graph, value);
  if (range.width > WIDEST_RANGE && range.width >= width &&
      (opcode == OP_ZERO_EXTEND || opcode == OP_SIGN_EXTEND))
    field = (Field){0, node_width(builder->graph, node_operand(builder->graph, value, 0)),
                    opcode == OP_SIGN_EXTEND};
  uint32_t high = MIN(field.high, width), low = MIN(field.low, high - 1);
  return (Factor){build_slice(builder, value, low, high - low), low,
                  field.is_signed && high < width};
}

static NodeId narrow_product(Rewriter *rewriter, NodeId old, Field field) {
  Builder *builder = &rewriter->builder;
  Factor factors[] = {trim_factor(rewriter, old, 0, field.high),
                      trim_factor(rewriter, old, 1, field.high)};
  field.low = factors[0].zeros + factors[1].zeros;
  if (field.low >= field.high)
    return build_constant(builder, node_width(rewriter->from, old), 0);
  bool is_signed = factors[0].is_signed || factors[1].is_signed;
  uint32_t width = field.high - field.low, whole = 0;
  for (uint32_t index = 0; index < 2; index++) {
    Factor *factor = &factors[index];
    uint32_t bits = node_width(builder->graph, factor->value) + (is_signed && !factor->is_signed);
    factor->value = build_resize(builder, factor->value, MIN(bits, width), false);
    whole += bits;
  }
  NodeId product =
      build_multiply(builder, MIN(width, whole), factors[0].value, factors[1].value, is_signed);
  graph_name_node(builder->graph, product, graph_node(rewriter->from, old)->name);
  return restore(rewriter, old, build_resize(builder, product, width, is_signed), field);
}

static NodeId narrow_shift(Rewriter *rewriter, NodeId old, Field field) {
  Opcode opcode = node_opcode(rewriter->from, old);
  if (opcode != OP_SHIFT_LEFT) {
    Range range = operand_range(rewriter, old, 0);
    field.is_signed = opcode == OP_SIGNED_SHIFT_RIGHT && range_bits(range, false) == range.width;
    field.high = range_bits(range, field.is_signed);
    opcode = field.is_signed ? opcode : OP_SHIFT_RIGHT;
  }
  field.low = 0;
  NodeId amount =
      operand_bits(rewriter, old, 1, 0, range_bits(operand_range(rewriter, old, 1), false));
  NodeId value = operand_bits(rewriter, old, 0, 0, field.high);
  return restore(rewriter, old, build_binary(&rewriter->builder, opcode, value, amount), field);
}

// The field that holds both operands. It is unsigned wherever neither can be negative.
static Field common_field(const Rewriter *rewriter, NodeId old, bool may_be_signed) {
  Range left = operand_range(rewriter, old, 0), right = operand_range(rewriter, old, 1);
  uint32_t as_unsigned = MAX(range_bits(left, false), range_bits(right, false));
  bool is_signed = may_be_signed && as_unsigned == left.width;
  return (Field){0, is_signed ? MAX(range_bits(left, true), range_bits(right, true)) : as_unsigned,
                 is_signed};
}

// An operand with its upper bits made plain, which lets later passes see how narrow it is.
static NodeId plain_operand(Rewriter *rewriter, NodeId old, uint32_t index, Field field) {
  Range range = operand_range(rewriter, old, index);
  bool is_signed = field.is_signed && range_bits(range, false) == range.width;
  NodeId core = operand_bits(rewriter, old, index, 0, range_bits(range, is_signed));
  return build_resize(&rewriter->builder, core, field.high, is_signed);
}

static NodeId narrow_division(Rewriter *rewriter, NodeId old) {
  const Node *node = graph_node(rewriter->from, old);
  Field field = common_field(rewriter, old, opcode_is_signed(node->opcode));
  Opcode opcode = node->opcode;
  if (field.is_signed) // the least value over -1 needs another bit
    field.high = MIN(field.high + 1, node->width);
  else
    opcode = opcode == OP_DIVIDE || opcode == OP_SIGNED_DIVIDE ? OP_DIVIDE : OP_REMAINDER;
  NodeId left = plain_operand(rewriter, old, 0, field);
  NodeId result =
      build_binary(&rewriter->builder, opcode, left, plain_operand(rewriter, old, 1, field));
  return restore(rewriter, old, result, field);
}

// Sign extension keeps the unsigned order too, so any comparison can drop it.
static NodeId narrow_comparison(Rewriter *rewriter, NodeId old) {
  Field field = common_field(rewriter, old, true);
  Opcode opcode = node_opcode(rewriter->from, old);
  Range left = operand_range(rewriter, old, 0), right = operand_range(rewriter, old, 1);
  bool is_bound = opcode != OP_EQUAL && range_read_as(left, opcode_is_signed(opcode)).high <=
                                            range_read_as(right, opcode_is_signed(opcode)).low;
  opcode = is_bound                                       ? OP_NOT_EQUAL
           : opcode == OP_SIGNED_LESS && !field.is_signed ? OP_LESS
                                                          : opcode;
  uint32_t low = MIN(MIN(left.zeros, right.zeros), field.high - 1);
  NodeId first = operand_bits(rewriter, old, 0, low, field.high);
  return build_binary(&rewriter->builder, opcode, first,
                      operand_bits(rewriter, old, 1, low, field.high));
}

static Field word_field(const Rewriter *rewriter, MemoryId id) {
  const Narrower *narrower = rewriter->context;
  Field field = field_of(narrower->ranges.of_memory[id], MAXIMUM_WIDTH);
  return (Field){0, field.high, field.is_signed};
}

static NodeId narrow_access(Rewriter *rewriter, NodeId old) {
  Builder *builder = &rewriter->builder;
  const Node *node = graph_node(rewriter->from, old);
  Field word = word_field(rewriter, node->attribute);
  NodeId index = rewriter_operand(rewriter, old, INDEX);
  NodeId operands[] = {
      rewriter_operand(rewriter, old, PREDICATE),
      build_resize(builder, index,
                   memory_address_width(graph_memory(rewriter->from, node->attribute)), false),
      node->width ? NO_NODE : operand_bits(rewriter, old, STORED_VALUE, 0, word.high)};
  NodeId access = build_node(builder, node->opcode, node->width ? word.high : 0, node->attribute,
                             operands, node->operand_count);
  if (node_is_access(builder->graph, access))
    graph_node(builder->graph, access)->subscript = node->subscript;
  return node->width ? restore(rewriter, old, access, word) : access;
}

static NodeId narrow_exit(Rewriter *rewriter, NodeId old) {
  NodeId exit = rewriter_copy(rewriter, old, NO_NODE);
  NodeVector parameters =
      graph_block(rewriter->from, graph_node(rewriter->from, old)->attribute)->parameters;
  for (uint32_t position = 0; exit && position < parameters.count; position++) {
    Field field = node_field(rewriter, parameters.items[position]);
    NodeId argument = operand_bits(rewriter, old, FIRST_ARGUMENT + position, field.low, field.high);
    graph_node(rewriter->builder.graph, exit)->operands[FIRST_ARGUMENT + position] = argument;
  }
  return exit;
}

static NodeId narrow_operation(Rewriter *rewriter, NodeId old) {
  Opcode opcode = node_opcode(rewriter->from, old);
  if (opcode == OP_LOAD)
    return narrow_access(rewriter, old);
  if (node_kind(rewriter->from, old) == KIND_WIRING || opcode == OP_LONG_DIVIDE ||
      opcode == OP_APPLY)
    return rewrite_unchanged(rewriter, old);
  if (node_kind(rewriter->from, old) == KIND_COMPARISON)
    return narrow_comparison(rewriter, old);
  if (opcode_is_divide(opcode))
    return narrow_division(rewriter, old);
  if (opcode_is_shift(opcode))
    return narrow_shift(rewriter, old, node_field(rewriter, old));
  if (opcode_is_multiply(opcode))
    return narrow_product(rewriter, old, node_field(rewriter, old));
  if (node_kind(rewriter->from, old) == KIND_LOGIC)
    return narrow_logic(rewriter, old, node_field(rewriter, old));
  return narrow_sum(rewriter, old, node_field(rewriter, old));
}

static NodeId narrow_node(Rewriter *rewriter, NodeId old) {
  const Narrower *narrower = rewriter->context;
  const Node *node = graph_node(rewriter->from, old);
  if (node_kind(rewriter->from, old) == KIND_EXIT)
    return narrow_exit(rewriter, old);
  if (!node->width)
    return node->opcode == OP_STORE ? narrow_access(rewriter, old)
                                    : rewrite_unchanged(rewriter, old);
  Range range = narrower->ranges.of_node[old];
  Field field = node_field(rewriter, old);
  NodeId parameter = node->opcode == OP_PARAMETER
                         ? rewrite_parameter(rewriter, old, field.low, field.high - field.low)
                         : NO_NODE;
  if (range.low == range.high || !narrower->demanded[old])
    return build_constant(&rewriter->builder, node->width, (uint64_t)range.low);
  return parameter ? restore(rewriter, old, parameter, field) : narrow_operation(rewriter, old);
}

// The words' upper bits are dropped from the contents too.
static void narrow_memory(Arena *arena, Memory *memory, uint32_t width) {
  if (width < memory->width && memory->contents) {
    uint64_t *contents = NEW_ARRAY(arena, uint64_t, memory->length);
    for (uint64_t index = 0; index < memory->length; index++)
      contents[index] = memory->contents[index] & low_mask(width);
    memory->contents = contents;
  }
  memory->width = width;
}

bool narrow_values(Optimizer *optimizer) {
  Graph *graph = optimizer->graph;
  LoopForest forest = loops_find(optimizer->scratch, graph);
  Narrower narrower = {.ranges = value_ranges_find(optimizer->scratch, &forest)};
  narrower.demanded = demand_find(optimizer->scratch, &forest, &narrower.ranges);
  for (MemoryId id = 0; id < graph->memories.count; id++)
    narrow_memory(optimizer->arena, graph_memory(graph, id),
                  field_of(narrower.ranges.of_memory[id], MAXIMUM_WIDTH).high);
  optimizer_rewrite(optimizer, narrow_node, &narrower);
  return false;
}
