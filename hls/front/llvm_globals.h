// Global variables lie inside the design, where a testbench can neither set nor see them.
#pragma once

#include "front/llvm_unit.h"

// Those that other files can change. It comes before inlining hides which they are.
GlobalVector list_globals(LlvmUnit *unit);
// These two come after inlining.
void keep_read_globals(const LlvmUnit *unit, GlobalVector *globals);
// Of a design that leaves its results only in globals, and so does nothing.
void warn_of_hidden_results(LlvmUnit *unit);
