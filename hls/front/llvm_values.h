// The nodes for LLVM's integers. A struct or array in a register is the bits that it has in memory.
#pragma once

#include "front/llvm_lower.h"

// Of a constant, or of an argument or instruction that has been lowered.
NodeId integer_of(Lowering *lowering, LLVMValueRef value);
NodeId integer_operand(Lowering *lowering, LLVMValueRef user, unsigned index);
// The same for any value: a pointer gives its address.
NodeId stored_form_of(Lowering *lowering, LLVMValueRef value);
void define_integer(Lowering *lowering, LLVMValueRef value, NodeId node);

// Builds an instruction or constant expression that has no effect and does not give a pointer.
NodeId compute_integer(Lowering *lowering, LLVMValueRef value);

NodeId compare_integers(Builder *builder, LLVMIntPredicate predicate, NodeId left, NodeId right);
// `whole` with `part` in place of its bits from `low` up.
NodeId splice_bits(Builder *builder, NodeId whole, uint32_t low, NodeId part);
_Noreturn void refuse_value(const Lowering *lowering, LLVMValueRef value);
// The integer constant with the same bits.
LLVMValueRef float_as_integer(const LlvmUnit *unit, LLVMValueRef constant);
