// Lines of the summary that the input may make long.
#pragma once

#include "support/arena.h"

#include <stdio.h>

// The rest of a line, cut short where it is long.
void print_long_line(Arena *arena, FILE *stream, const char *text);
