// What LLVM does for us: one function in single-assignment form, then scalar clean-up. Whatever
// trades area for time is left to our own passes.
#pragma once

#include "front/llvm_unit.h"

// Inlines every call into the top function, and changes no operator.
void flatten_program(Unit *unit);
void simplify_program(const Unit *unit);
