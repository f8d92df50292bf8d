// What LLVM does for us: one function in single-assignment form, then scalar clean-up. Whatever
// trades area for time is left to our own passes.
#pragma once

#include "front/llvm_unit.h"

// Makes the whole program one function, and changes no operator.
void flatten_program(LlvmUnit *unit);
void simplify_program(LlvmUnit *unit);
// For a listing: marks the user's functions for inlining, and leaves those of weft's headers calls.
void choose_inlined_as_written(LlvmUnit *unit);
