// Follows masks through one operation, as far as synthesis does: exactly through wiring and logic,
// and only by length through arithmetic.
#include "tech/bit_mask.h"

#include "support/number.h"

enum { MASK_BITS = 64 };
#define TOP_BIT (UINT64_C(1) << (MASK_BITS - 1))

uint32_t mask_count(BitMask mask, uint32_t width) {
  uint32_t beyond = width > MASK_BITS && mask & TOP_BIT ? width - MASK_BITS : 0;
  return (uint32_t)__builtin_popcountll(mask) + beyond;
}

uint32_t mask_length(BitMask mask, uint32_t width) {
  return mask & TOP_BIT ? width : bit_length(mask);
}

static BitMask shift_up(BitMask mask, uint32_t amount) {
  if (bit_length(mask) + amount <= MASK_BITS)
    return mask ? mask << amount : 0;
  return (amount < MASK_BITS ? mask << amount : 0) | (mask ? TOP_BIT : 0);
}

static BitMask shift_down(BitMask mask, uint32_t amount) {
  amount = MIN(amount, MASK_BITS - 1);
  return mask >> amount | (mask & TOP_BIT ? ~(UINT64_MAX >> amount) : 0);
}

static BitMask constant_mask(const Node *constant) {
  BitMask mask = constant->words[0];
  for (uint32_t word = 1; word < words_for_width(constant->width); word++)
    mask |= constant->words[word] ? TOP_BIT : 0;
  return mask;
}

static BitMask unclipped_ones(const Graph *graph, const Node *node, const BitMask *ones) {
  BitMask first = node->operand_count > 0 ? ones[node->operands[0]] : 0;
  BitMask second = node->operand_count > 1 ? ones[node->operands[1]] : 0;
  switch (node->opcode) {
  case OP_CONSTANT:
    return constant_mask(node);
  case OP_SLICE:
    return shift_down(first, node->attribute);
  case OP_CONCAT:
    return shift_up(first, node_width(graph, node->operands[1])) | second;
  case OP_ZERO_EXTEND:
  case OP_AFTER:
  case OP_COPY:
    return first;
  case OP_SIGN_EXTEND:
    return first | shift_up(UINT64_MAX, node_width(graph, node->operands[0]));
  case OP_AND:
    return first & second;
  case OP_OR:
  case OP_XOR:
    return first | second;
  case OP_SELECT:
    return second | ones[node->operands[2]];
  case OP_ADD:
    return low_mask(bit_length(first | second) + 1);
  default:
    return UINT64_MAX;
  }
}

BitMask mask_of_ones(const Graph *graph, NodeId node, const BitMask *ones) {
  return unclipped_ones(graph, graph_node(graph, node), ones) & low_mask(node_width(graph, node));
}

static BitMask unclipped_reads(const Graph *graph, const Node *node, uint32_t operand,
                               BitMask read) {
  uint32_t width = node_width(graph, node->operands[operand]);
  switch (node->opcode) {
  case OP_SLICE:
    return shift_up(read, node->attribute);
  case OP_CONCAT:
    return operand == 0 ? shift_down(read, node_width(graph, node->operands[1])) : read;
  case OP_SIGN_EXTEND:
    return shift_down(read, width) ? read | shift_up(1, width - 1) : read;
  case OP_AND:
    return node_is_constant(graph, node->operands[1])
               ? read & constant_mask(graph_node(graph, node->operands[1]))
               : read;
  case OP_ZERO_EXTEND:
  case OP_COPY:
  case OP_NOT:
  case OP_OR:
  case OP_XOR:
    return read;
  case OP_SELECT:
    return operand == 0 ? 1 : read;
  case OP_ADD:
  case OP_SUBTRACT:
  case OP_MULTIPLY:
  case OP_SIGNED_MULTIPLY:
    return low_mask(bit_length(read));
  default:
    return UINT64_MAX;
  }
}

BitMask mask_of_reads(const Graph *graph, NodeId node, uint32_t operand, BitMask read) {
  if (read == 0)
    return 0;
  return unclipped_reads(graph, graph_node(graph, node), operand, read) &
         low_mask(node_width(graph, node_operand(graph, node, operand)));
}
