// Moves the functions that are not inlined into the top function, as blocks that their callers
// share. A call leaves its arguments and its own number in variables and jumps there, and a return
// is a switch on that number. Across a recursive call, each live value waits on a stack of its own.
#pragma once

#include "front/llvm_unit.h"

// Leaves those variables in memory, for LLVM to promote.
void merge_subroutines(LlvmUnit *unit);
