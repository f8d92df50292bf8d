// Floating point becomes integer logic: each operation is a call of a routine in front/library/.
// What only moves a float, such as a load or a phi, stays, and is lowered as its bits.
#pragma once

#include "front/llvm_unit.h"

// Before LLVM simplifies: calls of <math.h> become intrinsics where LLVM folds those exactly, and
// otherwise calls of our own routines, of which LLVM knows only that they are pure.
void replace_maths_calls(const Unit *unit);
// Afterwards: every operation on a float or double is replaced by its routine's body.
void expand_floats(const Unit *unit);

// Whether it is float or double.
bool type_is_float(LLVMTypeRef type);
