// The functions of the C library that mean something in hardware. A program's own function of the
// same name is left alone.
#pragma once

#include "front/llvm_unit.h"

// Before inlining: drops printing and assertions, and turns memcpy, abs and the like into
// intrinsics.
void replace_library_calls(const LlvmUnit *unit);
// After inlining: makes `exit` and `abort` return from the top function.
void replace_exits(const LlvmUnit *unit);
