// Rewrites preprocessed C so that the recorder (runtime/recorder.h) sees each call of the top.
#pragma once

#include "ir/interface.h"

#include <stdio.h>

// Copies the text to `out`, and returns whether it defines the top function.
bool intercept_top(Arena *arena, FILE *out, const char *text, const Interface *interface);
