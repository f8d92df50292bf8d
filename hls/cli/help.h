// The text of --help, and what the manual page shares with it.
#pragma once

#include "cli/commands.h"

#include <stdio.h>

#define WEFT_VERSION "0.1.0"
#define HELP_DESCRIPTION "weft is a high-level synthesis compiler."

// A word in the place of a command, which only prints something.
typedef struct {
  const char *name, *summary;
  void (*print)(Arena *arena, FILE *stream);
} Query;

// Ends with a null name.
extern const Query query_table[];
extern const char *const exit_status_meanings[EXIT_INTERNAL + 1];

const char *option_term(Arena *arena, const Option *option);
const char *option_description(Arena *arena, const Option *option);

void help_print_overview(Arena *arena, FILE *stream);
void help_print_command(Arena *arena, FILE *stream, const Subcommand *command);
