// The ports of a top function that comes as LLVM IR, and so has no declaration in C to read.
#pragma once

#include "front/llvm_unit.h"

// Each parameter becomes one argument. A pointer comes back unfinished, with the bytes that it is
// known to address as its length.
Interface *read_signature(LlvmUnit *unit, const char *file);
// After inlining: gives each pointer its element, its length and its direction.
void finish_pointer_arguments(LlvmUnit *unit);
