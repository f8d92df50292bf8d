// Which bits of a value take hardware: those that may be set and that something reads. A mask has
// a bit for each bit of the value, and its top bit stands for all the bits from there up.
#pragma once

#include "ir/graph.h"

typedef uint64_t BitMask;

uint32_t mask_count(BitMask mask, uint32_t width);
// One more than the index of the highest bit.
uint32_t mask_length(BitMask mask, uint32_t width);

// The bits of a node that may be set, given the same for its operands.
BitMask mask_of_ones(const Graph *graph, NodeId node, const BitMask *ones);
// The bits of an operand on which the bits `read` of the node depend.
BitMask mask_of_reads(const Graph *graph, NodeId node, uint32_t operand, BitMask read);
