// Refuses, at its place in the source, whatever cannot become hardware.
#pragma once

#include "front/llvm_unit.h"

// Gives the function's result a first value that `check_instructions` refuses if it is ever used.
void mark_missing_return(LlvmUnit *unit, LLVMValueRef function);
// Comes first, for the types that LLVM's passes would take too long over.
void check_large_types(LlvmUnit *unit);
// Comes after LLVM's passes, so that dead code is never held against a program.
void check_instructions(LlvmUnit *unit);
