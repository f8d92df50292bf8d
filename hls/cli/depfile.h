// A rule in make's syntax that says what a build has read.
#pragma once

#include "front/front.h"

#include <stdio.h>

// `target` is the name of a built-in library, or the path of a file.
void depfile_print(Arena *arena, FILE *out, StringVector outputs, const Source *source,
                   const char *target);
