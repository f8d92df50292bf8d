// Finds the pragmas of a C file, and what each governs.
#pragma once

#include "front/front.h"

#include <clang-c/Index.h>

// Appends those of the file, which libclang has parsed, but for any that are there already.
void read_pragmas(Arena *arena, const Source *source, const char *file, CXIndex index,
                  CXTranslationUnit parsed, DirectiveVector *directives);
