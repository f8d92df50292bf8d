// Rewrites preprocessed C, or LLVM IR, so that the recorder (runtime/recorder.h) sees each call of
// the top.
#pragma once

#include "front/front.h"
#include "support/process.h"

#include <stdio.h>

// Copies the text to `out`, and returns whether it defines the top function.
bool intercept_top(Arena *arena, FILE *out, const char *text, const Interface *interface);
// The same for a file of LLVM IR. Unless that is the testbench, its main gives way to another.
bool intercept_llvm_top(Arena *arena, FILE *out, const char *path, const Program *program,
                        bool is_testbench);

// Has the linker send the calls of library functions to the recorder's (runtime/watcher.c).
void intercept_library(Arena *arena, Command *link);
