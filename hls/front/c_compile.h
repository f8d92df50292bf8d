// Runs clang on each source file, links the results and finds the top function.
#pragma once

#include "front/front.h"
#include "front/llvm_unit.h"
#include "support/process.h"

// The program and the options with which every file is read.
StringVector clang_words(Arena *arena, const Source *source);

// A result for each file, with its bitcode as the output. Those of LLVM IR, and those after a
// failure, are empty.
CommandResult *compile_sources(Arena *arena, const Source *source);

// Ends the program if clang has failed.
LLVMModuleRef read_bitcode(const Unit *unit, CommandResult result, const char *file);
// Into the unit's module, if it has one yet.
void link_module(Unit *unit, LLVMModuleRef module);
// A call through an alias, as C++ has for constructors, could not be inlined.
void resolve_aliases(LLVMModuleRef module);

// Sets the unit's module, layout and top function, and returns the file that defines the top.
const char *link_sources(Unit *unit, const Source *source, const CommandResult *compiled);
