// Bounds the depth of recursion by following the calls with what is constant in their arguments.
#pragma once

#include "front/llvm_unit.h"

// The most calls that can be under way at once; zero where that is not proven.
uint32_t bound_call_depth(const LlvmUnit *unit);
