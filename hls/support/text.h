// Strings in an arena.
#pragma once

#include "support/arena.h"
#include "support/diagnostic.h"
#include "support/vector.h"

char *text_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *text_copy(Arena *arena, const char *characters, size_t length);
char *text_join(Arena *arena, StringVector parts, const char *separator);
// The parts between any of the separators, empty ones too.
StringVector text_split(Arena *arena, const char *text, const char *separators);
// The known word that a mistyped one is closest to, letter case aside; NULL if none is close.
const char *text_nearest(const char *word, StringVector known);
