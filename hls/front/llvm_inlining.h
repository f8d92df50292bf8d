// Decides which functions are inlined, and which are kept as subroutines: one copy of their states
// and datapath, which all of their callers share.
#pragma once

#include "front/llvm_unit.h"

// Marks each function for LLVM's inliner, or against it. Refuses a program that would grow too
// large. Returns whether any function is kept.
bool choose_subroutines(LlvmUnit *unit);
bool is_subroutine(LLVMValueRef function);

// Lets every call of a function be inlined, whatever attributes and prototypes stand in the way.
void mark_for_inlining(const LlvmUnit *unit, LLVMValueRef function);
// Whether some function calls itself, directly or not.
bool program_is_recursive(LlvmUnit *unit);
