// Appends nodes to a block. A pure node is first simplified and looked up among the block's nodes,
// so what comes back may be an older node, an operand or a constant.
#pragma once

#include "ir/graph.h"

typedef struct {
  Graph *graph;
  BlockId block;
  Location location; // given to new nodes
} Builder;

// Any node but a constant or parameter. NO_NODE comes back for an effect or exit that cannot
// happen.
NodeId build_node(Builder *builder, Opcode opcode, uint32_t width, uint32_t attribute,
                  const NodeId *operands, uint32_t operand_count);

NodeId build_constant(Builder *builder, uint32_t width, uint64_t value);
NodeId build_signed_constant(Builder *builder, uint32_t width, int64_t value);
NodeId build_bits(Builder *builder, Bits value);
NodeId build_bit(Builder *builder, bool value);
NodeId build_input(Builder *builder, uint32_t argument);

// A new last parameter of a block other than the entry.
NodeId build_parameter(Builder *builder, BlockId block, uint32_t width);
// A new last parameter of the entry block: a value that lasts from call to call.
NodeId build_state(Builder *builder, Bits reset_value);

// The result is as wide as the left operand, or one bit for a comparison.
NodeId build_binary(Builder *builder, Opcode opcode, NodeId left, NodeId right);
// The same with a constant on the right.
NodeId build_immediate(Builder *builder, Opcode opcode, NodeId left, int64_t right);
NodeId build_multiply(Builder *builder, uint32_t width, NodeId left, NodeId right, bool is_signed);
NodeId build_negate(Builder *builder, NodeId value);
NodeId build_not(Builder *builder, NodeId value);
NodeId build_and(Builder *builder, NodeId left, NodeId right);
NodeId build_or(Builder *builder, NodeId left, NodeId right);
NodeId build_select(Builder *builder, NodeId condition, NodeId if_set, NodeId if_clear);

NodeId build_slice(Builder *builder, NodeId value, uint32_t low, uint32_t width);
NodeId build_concat(Builder *builder, NodeId high, NodeId low);
// Truncates or extends.
NodeId build_resize(Builder *builder, NodeId value, uint32_t width, bool is_signed);
NodeId build_sign_bit(Builder *builder, NodeId value);

NodeId build_load(Builder *builder, MemoryId memory, NodeId predicate, NodeId index);
void build_store(Builder *builder, MemoryId memory, NodeId predicate, NodeId index, NodeId value);
void build_output(Builder *builder, uint32_t argument, NodeId predicate, NodeId value);

// The predicates of a block's exits must leave exactly one set. Several may have the same target.
NodeId build_jump(Builder *builder, BlockId target, NodeId predicate, NodeVector arguments);
// `state` has a value for each parameter of the entry block; `result` is NO_NODE for void.
NodeId build_return(Builder *builder, NodeId predicate, NodeVector state, NodeId result);
