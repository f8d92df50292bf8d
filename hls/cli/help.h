// The text of --help.
#pragma once

#include "cli/commands.h"

#include <stdio.h>

void help_print_overview(FILE *stream);
void help_print_command(Arena *arena, FILE *stream, const Subcommand *command);
