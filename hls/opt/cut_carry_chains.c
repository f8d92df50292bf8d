// An adder or comparison that no cycle can hold is cut into pieces, which the scheduler spreads.
#include "opt/passes.h"
#include "support/number.h"

enum { NARROWEST_PIECE = 4, CARRY_BITS = 2 }; // a piece has a place for the carry at each end

static bool is_ordering(Opcode opcode) {
  return opcode_traits[opcode].kind == KIND_COMPARISON && opcode != OP_EQUAL &&
         opcode != OP_NOT_EQUAL;
}

static bool fits_cycle(const Target *target, Operator shape) {
  return operator_cost(target->library, shape, target->budget).input_delay <= target->budget;
}

// The width of the fewest equal pieces that each fit; zero to leave the node whole.
static uint32_t piece_width(const Target *target, const Graph *graph, NodeId node) {
  Opcode opcode = node_opcode(graph, node);
  if (opcode != OP_ADD && opcode != OP_SUBTRACT && !is_ordering(opcode))
    return 0;
  Operator shape = operator_of(graph, node);
  uint32_t width = shape.left_width;
  if (fits_cycle(target, shape))
    return 0;
  for (uint32_t pieces = 2; width / pieces >= NARROWEST_PIECE; pieces++) {
    uint32_t piece = (uint32_t)divide_up(width, pieces);
    shape.left_width = shape.right_width = piece + CARRY_BITS;
    if (fits_cycle(target, shape))
      return piece;
  }
  return 0;
}

static NodeId sum_in_pieces(Builder *builder, Opcode opcode, NodeId left, NodeId right,
                            uint32_t piece) {
  uint32_t width = node_width(builder->graph, left);
  NodeId result = NO_NODE, carry = NO_NODE; // or borrow
  for (uint32_t low = 0; low < width; low += piece) {
    uint32_t bits = MIN(piece, width - low), with_carry = bits + (low + bits < width);
    NodeId first = build_resize(builder, build_slice(builder, left, low, bits), with_carry, false);
    NodeId second =
        build_resize(builder, build_slice(builder, right, low, bits), with_carry, false);
    if (carry) { // It enters through a place below the piece.
      first = build_concat(builder, first, build_bit(builder, opcode == OP_ADD));
      second = build_concat(builder, second, carry);
    }
    NodeId sum = build_slice(builder, build_binary(builder, opcode, first, second),
                             carry != NO_NODE, with_carry);
    NodeId digits = build_slice(builder, sum, 0, bits);
    result = result ? build_concat(builder, digits, result) : digits;
    carry = build_sign_bit(builder, sum);
  }
  return result;
}

// The highest piece that differs decides.
static NodeId order_in_pieces(Builder *builder, Opcode opcode, NodeId left, NodeId right,
                              uint32_t piece) {
  uint32_t width = node_width(builder->graph, left);
  bool allows_equal = opcode == OP_LESS_EQUAL || opcode == OP_SIGNED_LESS_EQUAL;
  NodeId result = NO_NODE;
  for (uint32_t low = 0; low < width; low += piece) {
    uint32_t bits = MIN(piece, width - low);
    NodeId first = build_slice(builder, left, low, bits);
    NodeId second = build_slice(builder, right, low, bits);
    Opcode order = low + bits == width ? opcode : allows_equal ? OP_LESS_EQUAL : OP_LESS;
    NodeId own = build_binary(builder, order, first, second);
    result =
        result ? build_select(builder, build_binary(builder, OP_EQUAL, first, second), result, own)
               : own;
  }
  return result;
}

static NodeId cut_node(Rewriter *rewriter, NodeId old) {
  uint32_t piece = piece_width(rewriter->context, rewriter->from, old);
  if (!piece)
    return rewrite_unchanged(rewriter, old);
  Opcode opcode = node_opcode(rewriter->from, old);
  NodeId left = rewriter_operand(rewriter, old, 0), right = rewriter_operand(rewriter, old, 1);
  return (is_ordering(opcode) ? order_in_pieces : sum_in_pieces)(&rewriter->builder, opcode, left,
                                                                 right, piece);
}

bool cut_carry_chains(Optimizer *optimizer) {
  const Graph *graph = optimizer->graph;
  bool is_needed = false;
  FOR_EACH (block, graph->blocks)
    FOR_EACH (node, block->nodes)
      is_needed = is_needed || piece_width(optimizer->target, graph, *node);
  if (is_needed)
    optimizer_rewrite(optimizer, cut_node, (void *)optimizer->target);
  return false;
}
