// Reads a file of LLVM IR that any front end may have written, and makes it look like our own.
#pragma once

#include "front/llvm_unit.h"

// Refuses a module that is malformed, or that was made for a machine unlike this one.
LLVMModuleRef read_llvm_file(Arena *arena, LLVMContextRef context, const char *path);
// The line that defines a function, for want of debug information.
Location locate_definition(Arena *arena, const char *path, const char *symbol);
