// From the words of a command line to a command and a request. Wrong usage ends the program.
#pragma once

#include "cli/commands.h"

const Subcommand *parse_command(Arena *arena, const char *name);
// The first word is the command's name.
Request parse_request(Arena *arena, const Subcommand *command, int word_count, char **words);
// Refuses options for the scheduler that cannot go together, or with the style.
void check_scheduling(const Settings *settings);
