#include "ir/builder.h"

#include "ir/evaluate.h"
#include "ir/simplify.h"
#include "support/number.h"

#include <string.h>

static uint64_t hash_node(const Node *node) {
  uint64_t hash = hash_combine(pair_key(node->opcode, node->width), node->attribute);
  hash = hash_combine(hash, node->block);
  for (uint32_t index = 0; index < node->operand_count; index++)
    hash = hash_combine(hash, node->operands[index]);
  if (node->opcode == OP_CONSTANT)
    for (uint32_t index = 0; index < words_for_width(node->width); index++)
      hash = hash_combine(hash, node->words[index]);
  return hash;
}

static bool same_node(const Node *left, const Node *right) {
  if (left->opcode != right->opcode || left->width != right->width || left->block != right->block ||
      left->attribute != right->attribute)
    return false;
  if (left->opcode == OP_CONSTANT)
    return !memcmp(left->words, right->words, words_for_width(left->width) * sizeof(uint64_t));
  for (uint32_t index = 0; index < left->operand_count; index++)
    if (left->operands[index] != right->operands[index])
      return false;
  return true;
}

static NodeId find_or_add_by_hash(Graph *graph, const Node *node) {
  for (uint64_t key = hash_node(node);; key++) {
    NodeId *known = map_slot(graph->arena, &graph->known_nodes, key);
    if (!*known)
      return *known = graph_add_node(graph, node);
    if (same_node(graph_node(graph, *known), node))
      return *known;
  }
}

// An operand was just looked at, so its short list is in the cache, which a large table is not.
static NodeId find_or_add(Graph *graph, const Node *node) {
  enum { MOST_SIBLINGS = 6 };
  NodeId parent = NO_NODE;
  for (uint32_t index = 0; index < node->operand_count; index++)
    if (!node_is_constant(graph, node->operands[index]))
      parent = MAX(parent, node->operands[index]);
  uint32_t count = 0;
  NodeId first = graph_node(graph, parent)->first_offspring;
  for (NodeId sibling = first; sibling; sibling = graph_node(graph, sibling)->next_sibling, count++)
    if (same_node(graph_node(graph, sibling), node))
      return sibling;
  if (!parent || count == MOST_SIBLINGS)
    return find_or_add_by_hash(graph, node);
  NodeId added = graph_add_node(graph, node);
  graph_node(graph, added)->next_sibling = first;
  return graph_node(graph, parent)->first_offspring = added;
}

static NodeId fold(Builder *builder, const Node *node) {
  const Graph *graph = builder->graph;
  for (uint32_t index = 0; index < node->operand_count; index++)
    if (!node_is_constant(graph, node->operands[index]))
      return NO_NODE;
  Bits operands[3];
  for (uint32_t index = 0; index < node->operand_count; index++)
    operands[index] = constant_bits(graph, node->operands[index]);
  return build_bits(builder, evaluate(node, operands));
}

static NodeId simplify(Builder *builder, const Node *node) {
  switch (opcode_traits[node->opcode].kind) {
  case KIND_WIRING:
    return simplify_wiring(builder, node);
  case KIND_LOGIC:
    return simplify_logic(builder, node);
  case KIND_ARITHMETIC:
    return simplify_arithmetic(builder, node);
  default:
    return simplify_comparison(builder, node);
  }
}

static NodeId build_pure(Builder *builder, Node node) {
  Graph *graph = builder->graph;
  bool is_plain_wiring = opcode_traits[node.opcode].kind == KIND_WIRING && node.opcode != OP_AFTER;
  if (graph->is_verbatim && !is_plain_wiring)
    return graph_add_node(graph, &node);
  NodeId swapped[2];
  if (opcode_traits[node.opcode].commutes && !node_is_constant(graph, node.operands[1]) &&
      (node_is_constant(graph, node.operands[0]) || node.operands[0] > node.operands[1])) {
    swapped[0] = node.operands[1];
    swapped[1] = node.operands[0];
    node.operands = swapped;
  }
  NodeId simpler = fold(builder, &node);
  if (!simpler)
    simpler = simplify(builder, &node);
  ASSERT(!simpler || node_width(graph, simpler) == node.width);
  return simpler ? simpler : find_or_add(graph, &node);
}

// A word of a read-only memory is the same whenever it is read.
static NodeId build_constant_load(Builder *builder, const Node *node) {
  const Memory *memory = graph_memory(builder->graph, node->attribute);
  uint64_t index;
  if (memory->kind != MEMORY_STATIC ||
      !node_as_unsigned(builder->graph, node->operands[INDEX], &index))
    return find_or_add(builder->graph, node);
  return index < memory->length ? build_bits(builder, memory_initial_word(memory, index))
                                : build_constant(builder, node->width, 0);
}

static NodeId build_effect(Builder *builder, const Node *node) {
  Graph *graph = builder->graph;
  if (node_is_value(graph, node->operands[PREDICATE], 0))
    return node->width ? build_constant(builder, node->width, 0) : NO_NODE;
  if (node->opcode == OP_LOAD && graph_memory(graph, node->attribute)->is_read_only &&
      memory_allows_rewriting(graph_memory(graph, node->attribute)) && !graph->is_verbatim)
    return build_constant_load(builder, node);
  return graph_add_node(graph, node);
}

NodeId build_node(Builder *builder, Opcode opcode, uint32_t width, uint32_t attribute,
                  const NodeId *operands, uint32_t operand_count) {
  ASSERT(width <= MAXIMUM_WIDTH);
  Node node = {.opcode = opcode,
               .width = width,
               .block = builder->block,
               .attribute = attribute,
               .operand_count = operand_count,
               .operands = (NodeId *)operands,
               .location = builder->location};
  if (opcode == OP_APPLY)
    node.routine = builder->graph->routines.items[attribute];
  switch (opcode_traits[opcode].kind) {
  case KIND_LEAF:
    node.block = NO_BLOCK;
    return find_or_add(builder->graph, &node);
  case KIND_EFFECT:
  case KIND_EXIT:
    return build_effect(builder, &node);
  default:
    return build_pure(builder, node);
  }
}

NodeId build_bits(Builder *builder, Bits value) {
  ASSERT(value.width);
  Node node = {
      .opcode = OP_CONSTANT, .width = value.width, .block = NO_BLOCK, .words = value.words};
  return find_or_add(builder->graph, &node);
}

NodeId build_constant(Builder *builder, uint32_t width, uint64_t value) {
  return build_bits(builder, bits_from_unsigned(width, value));
}

NodeId build_signed_constant(Builder *builder, uint32_t width, int64_t value) {
  return build_bits(builder, bits_from_signed(width, value));
}

NodeId build_bit(Builder *builder, bool value) { return build_constant(builder, 1, value); }

NodeId build_input(Builder *builder, uint32_t argument) {
  uint32_t width = builder->graph->interface->arguments.items[argument].type.width;
  return build_node(builder, OP_INPUT, width, argument, NULL, 0);
}

NodeId build_parameter(Builder *builder, BlockId block, uint32_t width) {
  Node node = {
      .opcode = OP_PARAMETER, .width = width, .block = block, .location = builder->location};
  return graph_add_node(builder->graph, &node);
}

NodeId build_state(Builder *builder, Bits reset_value) {
  NodeId reset = build_bits(builder, reset_value);
  Node node = {.opcode = OP_PARAMETER,
               .width = reset_value.width,
               .block = ENTRY_BLOCK,
               .operand_count = 1,
               .operands = &reset,
               .location = builder->location};
  return graph_add_node(builder->graph, &node);
}

NodeId build_binary(Builder *builder, Opcode opcode, NodeId left, NodeId right) {
  uint32_t width =
      opcode_traits[opcode].kind == KIND_COMPARISON ? 1 : node_width(builder->graph, left);
  return build_node(builder, opcode, width, 0, (NodeId[]){left, right}, 2);
}

NodeId build_immediate(Builder *builder, Opcode opcode, NodeId left, int64_t right) {
  uint32_t width = opcode_is_shift(opcode) ? INDEX_WIDTH : node_width(builder->graph, left);
  return build_binary(builder, opcode, left, build_signed_constant(builder, width, right));
}

NodeId build_multiply(Builder *builder, uint32_t width, NodeId left, NodeId right, bool is_signed) {
  NodeId operands[] = {left, right};
  for (uint32_t index = 0; index < 2; index++)
    if (node_width(builder->graph, operands[index]) > width)
      operands[index] = build_slice(builder, operands[index], 0, width);
  return build_node(builder, is_signed ? OP_SIGNED_MULTIPLY : OP_MULTIPLY, width, 0, operands, 2);
}

NodeId build_negate(Builder *builder, NodeId value) {
  NodeId zero = build_constant(builder, node_width(builder->graph, value), 0);
  return build_binary(builder, OP_SUBTRACT, zero, value);
}

NodeId build_not(Builder *builder, NodeId value) {
  return build_node(builder, OP_NOT, node_width(builder->graph, value), 0, &value, 1);
}

NodeId build_and(Builder *builder, NodeId left, NodeId right) {
  return build_binary(builder, OP_AND, left, right);
}

NodeId build_or(Builder *builder, NodeId left, NodeId right) {
  return build_binary(builder, OP_OR, left, right);
}

NodeId build_select(Builder *builder, NodeId condition, NodeId if_set, NodeId if_clear) {
  NodeId operands[] = {condition, if_set, if_clear};
  return build_node(builder, OP_SELECT, node_width(builder->graph, if_set), 0, operands, 3);
}

NodeId build_slice(Builder *builder, NodeId value, uint32_t low, uint32_t width) {
  uint32_t whole = node_width(builder->graph, value);
  ASSERT(width && low + width <= whole);
  return width == whole ? value : build_node(builder, OP_SLICE, width, low, &value, 1);
}

NodeId build_concat(Builder *builder, NodeId high, NodeId low) {
  uint32_t width = node_width(builder->graph, high) + node_width(builder->graph, low);
  return build_node(builder, OP_CONCAT, width, 0, (NodeId[]){high, low}, 2);
}

NodeId build_resize(Builder *builder, NodeId value, uint32_t width, bool is_signed) {
  if (width <= node_width(builder->graph, value))
    return build_slice(builder, value, 0, width);
  return build_node(builder, is_signed ? OP_SIGN_EXTEND : OP_ZERO_EXTEND, width, 0, &value, 1);
}

NodeId build_sign_bit(Builder *builder, NodeId value) {
  return build_slice(builder, value, node_width(builder->graph, value) - 1, 1);
}

NodeId build_load(Builder *builder, MemoryId memory, NodeId predicate, NodeId index) {
  uint32_t width = graph_memory(builder->graph, memory)->width;
  return build_node(builder, OP_LOAD, width, memory, (NodeId[]){predicate, index}, 2);
}

void build_store(Builder *builder, MemoryId memory, NodeId predicate, NodeId index, NodeId value) {
  build_node(builder, OP_STORE, 0, memory, (NodeId[]){predicate, index, value}, 3);
}

void build_output(Builder *builder, uint32_t argument, NodeId predicate, NodeId value) {
  build_node(builder, OP_OUTPUT, 0, argument, (NodeId[]){predicate, value}, 2);
}

static NodeId build_exit(Builder *builder, Opcode opcode, BlockId target, NodeId predicate,
                         NodeVector arguments, NodeId result) {
  NodeId *operands = NEW_ARRAY(builder->graph->arena, NodeId, arguments.count + 2);
  uint32_t count = 0;
  operands[count++] = predicate;
  FOR_EACH (argument, arguments)
    operands[count++] = *argument;
  if (result)
    operands[count++] = result;
  return build_node(builder, opcode, 0, target, operands, count);
}

NodeId build_jump(Builder *builder, BlockId target, NodeId predicate, NodeVector arguments) {
  return build_exit(builder, OP_JUMP, target, predicate, arguments, NO_NODE);
}

NodeId build_return(Builder *builder, NodeId predicate, NodeVector state, NodeId result) {
  return build_exit(builder, OP_RETURN, ENTRY_BLOCK, predicate, state, result);
}
