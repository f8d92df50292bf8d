// Finds the pragmas of a C file, and what each governs.
#pragma once

#include "front/front.h"

#include <clang-c/Index.h>

// Appends those of the file, which libclang has parsed, but for any that are there already.
void read_pragmas(Arena *arena, const Source *source, const char *file, CXIndex index,
                  CXTranslationUnit parsed, DirectiveVector *directives);
// The same from what `clang -E -dD` makes of the file, which it cuts up.
void read_preprocessed_pragmas(Arena *arena, char *text, CXIndex index, CXTranslationUnit parsed,
                               DirectiveVector *directives);
