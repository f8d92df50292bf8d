// LLVM's integer intrinsics, which instcombine makes from plain C, as shallow logic.
#pragma once

#include "front/llvm_lower.h"

// Whether the instruction is a call that only tells LLVM or a debugger something.
bool is_annotation(LLVMValueRef instruction);
NodeId compute_intrinsic(Lowering *lowering, LLVMValueRef call);
