// Vectors, which come from optimised IR and from passing a struct of floats. Their arithmetic is
// done lane by lane, and what is left only moves bits, as a wide integer does.
#pragma once

#include "front/llvm_lower.h"

void scalarize_vectors(const LlvmUnit *unit);

// Whether the instruction looks into the lanes of a vector.
bool works_on_lanes(LLVMValueRef instruction);
NodeId compute_lanes(Lowering *lowering, LLVMValueRef instruction);
