// Refuses, at its place in the source, whatever cannot become hardware.
#pragma once

#include "front/llvm_unit.h"

// Gives the function's result a first value that `check_instructions` refuses if it is ever used.
void mark_missing_return(Unit *unit, LLVMValueRef function);
// Comes after LLVM's passes, so that dead code is never held against a program. It first
// expands the floating point that can be built, so that what is left is the fault.
void check_instructions(Unit *unit);
