// What each libFuzzer target defines. A refusal of the text is fine; an internal error is a
// finding.
#pragma once

#include "support/arena.h"

// The text is also in the file at `path`, for parsers that read one.
void fuzz_text(Arena *arena, const char *text, const char *path);
