// Strings in an arena.
#pragma once

#include "support/arena.h"
#include "support/diagnostic.h"

char *text_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *text_copy(Arena *arena, const char *characters, size_t length);
