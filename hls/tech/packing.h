// The working state of graph_costs, shared by the packing of LUTs and that of carry chains.
#pragma once

#include "tech/bit_mask.h"
#include "tech/cost.h"
#include "tech/table.h"

enum { MOST_OPERANDS = 3 }; // of a pure node

// The signals on which one bit of a value depends. Each is named by a hash of the node that makes
// it and of the wiring on the way.
typedef struct {
  uint32_t leaves[MAXIMUM_LUT_INPUTS];
  uint32_t count;
} Cone;

typedef struct {
  Cone cone;              // empty unless a user's LUT could take this node in
  Picoseconds cone_delay; // what such a user would save
  uint32_t depth;         // in LUTs and operators, to tell which operand is likely to be late
  uint32_t uses;
  uint32_t term_bits; // in all the terms of the sum that ends here, less those that are never set
  Picoseconds sum_delay; // what a sum that merges with that one saves
  Picoseconds overlaps[MOST_OPERANDS];
  uint16_t ripple;    // how many places of a carry chain lie between bit 0 and the latest bit
  uint8_t terms;      // of the sum that ends here; zero for anything else
  uint8_t absorbed;   // a bit for each operand that needs no LUT of its own for this node's sake
  uint8_t ended_sums; // a bit for each operand that is a sum, and is not merged into this one
  bool adds_in_block;
  bool is_needed; // by a user that has not absorbed it
} Packed;

typedef struct Packing {
  const Graph *graph;
  const Library *library;
  Picoseconds budget;
  uint32_t lut_inputs;
  Cost *costs;
  Packed *nodes;
  BitMask *ones, *read;
  BitMask *gates; // the bits of a cone that are more than a wire
} Packing;

// What a node knows of an operand: nothing, if that is from another block.
static inline const Packed *operand_of(const Packing *packing, const Node *node, uint32_t index) {
  NodeId operand = node->operands[index];
  return &packing->nodes[graph_node(packing->graph, operand)->block == node->block ? operand
                                                                                   : NO_NODE];
}

// Takes in as many operands as one LUT has room for, the deepest first.
Cone merge_operands(Packing *packing, NodeId id);

// These start from the cost that the node has alone.
void pack_adder(Packing *packing, NodeId id, Operator shape);
// A carry chain can start on the low bits of another while that one still ripples.
void overlap_ripples(Packing *packing, NodeId id, TableId alone, TableId chained, uint32_t width);
