// The C library of front/library/, which is built into weft as bitcode.
#pragma once

#include "front/llvm_unit.h"

// Links each file of the library that defines a function which the program uses and lacks. The
// program's own definitions win. The library has no debug information, so inlining gives its
// instructions the place of the call.
void link_library(const LlvmUnit *unit);
