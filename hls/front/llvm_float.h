// Floating point becomes integer logic: each operation is a call of a routine in front/library/.
// What only moves a float, such as a load or a phi, stays, and is lowered as its bits.
#pragma once

#include "front/llvm_unit.h"

// Before LLVM simplifies: calls of <math.h> become intrinsics where LLVM folds those exactly, and
// otherwise calls of our own routines, of which LLVM knows only that they are pure.
void replace_maths_calls(const LlvmUnit *unit);
// Afterwards: every operation on a float or double is replaced by its routine's body or, if that is
// large, by a call that becomes an application (ir/routine.h).
void expand_floats(const LlvmUnit *unit);
// For a routine that is left as a call, the name of its units; else NULL.
const char *float_unit_name(const LlvmUnit *unit, LLVMValueRef function);
