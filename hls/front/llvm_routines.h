// A large floating-point operator is lowered once, as a routine of the graph (ir/routine.h).
#pragma once

#include "front/llvm_lower.h"

// The application that stands for a call of such an operator.
NodeId apply_routine(Lowering *lowering, LLVMValueRef call);
