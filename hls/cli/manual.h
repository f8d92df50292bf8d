// The manual page and the bash completion, made from the tables of commands and options.
#pragma once

#include "cli/commands.h"

#include <stdio.h>

void manual_print(Arena *arena, FILE *stream);
void completion_print(Arena *arena, FILE *stream);
