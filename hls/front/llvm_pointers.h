// Pointer arithmetic on tags and counts. Where a pointer must be plain bits, in memory or as an
// integer, it is an address: the tag above the byte offset, so that null is zero.
#pragma once

#include "front/llvm_lower.h"

Pointer pointer_of(Lowering *lowering, LLVMValueRef value);
// The pointer of a load or store, as aligned as that is known to be.
Pointer accessed_pointer(Lowering *lowering, Access access);
// Keeps only those of the nodes that the analysis says can vary.
void define_pointer(Lowering *lowering, LLVMValueRef value, NodeId tag, NodeId count);
void define_pointer_from_address(Lowering *lowering, LLVMValueRef value, NodeId address);
// Builds and defines an instruction that gives a pointer and has no effect.
void compute_pointer(Lowering *lowering, LLVMValueRef instruction);

// The pointer's count in terms of offsets that include its own.
NodeId pointer_count_in(Builder *builder, Pointer pointer, Offsets offsets);
// A sum over a number that divides each of its scales and its constant.
NodeId sum_in_units(Lowering *lowering, const LinearSum *sum, int64_t unit);
// These build nothing where there is nothing to do, even in a verbatim graph.
NodeId scale_node(Builder *builder, NodeId value, int64_t factor);
NodeId add_nodes(Builder *builder, NodeId left, NodeId right);

NodeId pointer_address(Builder *builder, Pointer pointer);
NodeId pointer_difference(Builder *builder, Pointer left, Pointer right);
NodeId compare_pointers(Builder *builder, LLVMIntPredicate predicate, Pointer left, Pointer right);
