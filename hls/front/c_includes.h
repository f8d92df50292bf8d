// The headers that C files include, as clang finds them.
#pragma once

#include "front/front.h"

// Adds the paths that clang lists on standard error under -H.
void add_listed_includes(Arena *arena, StringVector *paths, const char *listing);
// What the C files include, with repeats.
StringVector source_includes(Arena *arena, const Source *source);
