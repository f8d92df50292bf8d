// Expressions of several nodes that many passes build.
#pragma once

#include "ir/builder.h"

typedef struct {
  NodeId condition, value;
} Choice;

typedef VECTOR(Choice) ChoiceVector;

// The value whose condition is set, of which there is at most one; any of them if there is none.
NodeId build_choice(Builder *builder, ChoiceVector choices);

// A balanced tree of one associative operation over at least one value.
NodeId build_tree(Builder *builder, Opcode opcode, const NodeId *values, uint32_t count);

// The value at an index; any of them for an index out of bounds.
NodeId build_indexed(Builder *builder, const NodeId *values, uint32_t count, NodeId index);

// The next value of a counter that runs from zero to below `length`, and round again.
NodeId build_next_in_cycle(Builder *builder, NodeId counter, uint64_t length);

// One adder that subtracts where a bit says so. The operands are narrower than MAXIMUM_WIDTH.
NodeId build_sum_or_difference(Builder *builder, NodeId base, NodeId subtracts, NodeId value);
