// Runs clang on each source file, links the results and finds the top function.
#pragma once

#include "front/front.h"
#include "front/llvm_unit.h"
#include "support/process.h"

// The program and the options with which every file is read.
Command clang_for_synthesis(Arena *arena, const Source *source);
// Its output is the file's bitcode.
Command bitcode_command(Arena *arena, const Source *source, const char *file);
// Ends the program if clang has failed.
LLVMModuleRef read_bitcode(const LlvmUnit *unit, CommandResult result, const char *file);
// Into the unit's module, if it has one yet.
void link_module(LlvmUnit *unit, LLVMModuleRef module);
// A call through an alias, as C++ has for constructors, could not be inlined.
void resolve_aliases(LLVMModuleRef module);

// Sets the unit's module, layout and top function, and returns the file that defines the top.
const char *link_sources(LlvmUnit *unit);
