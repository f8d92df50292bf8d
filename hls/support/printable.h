// Users' text as it may be shown: on a terminal, in a picture, or as a word for a shell.
#pragma once

#include "support/vector.h"

// Each byte of a control character, and each that is not UTF-8, becomes \xNN.
const char *text_printable(Arena *arena, const char *text);
// The columns that printable text takes on a terminal.
uint32_t text_columns(const char *text);
// A printable line that a shell splits into these words.
const char *shell_line(Arena *arena, StringVector words);
