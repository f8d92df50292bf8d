// Lays out the tables of commands and options for a terminal.
#include "cli/help.h"

#include "cli/manual.h"
#include "support/installation.h"
#include "support/text.h"

#include <string.h>

enum { TEXT_COLUMN = 24, PAGE_WIDTH = 80 };

static void print_entry(FILE *stream, const char *term, const char *text) {
  int column = fprintf(stream, "  %-*s", TEXT_COLUMN - 3, term);
  while (*text) {
    int length = (int)strcspn(text, " ");
    if (column + 1 + length > PAGE_WIDTH)
      column = fprintf(stream, "\n%*s", TEXT_COLUMN - 1, "") - 1;
    column += fprintf(stream, " %.*s", length, text);
    text += length + (text[length] == ' ');
  }
  fputc('\n', stream);
}

static void print_version(Arena *arena, FILE *stream) {
  (void)arena;
  fputs("weft " WEFT_VERSION "\n", stream);
}

static void print_include_directory(Arena *arena, FILE *stream) {
  (void)arena;
  fprintf(stream, "%s\n", include_directory);
}

const Query query_table[] = {
    {"--help", "Print the commands; after a command, its options", help_print_overview},
    {"--version", "Print the version", print_version},
    {"--include-dir", "Print the folder that holds weft/stream.h", print_include_directory},
    {"--manual", "Print the manual page: weft --manual | man -l -", manual_print},
    {"--completion", "Print the completion for bash: source <(weft --completion)",
     completion_print},
    {0},
};

const char *const exit_status_meanings[] = {
    "done", "the input is at fault, a constraint cannot be met, or the simulation differs",
    "wrong usage", "an internal error"};

void help_print_overview(Arena *arena, FILE *stream) {
  fputs(HELP_DESCRIPTION "\n\nusage: weft COMMAND FILE... [options]\n\ncommands:\n", stream);
  for (const Subcommand *command = command_table; command->name; command++)
    print_entry(stream, command->name, command->summary);
  for (const Query *query = query_table; query->name; query++)
    print_entry(stream, query->name, query->summary);
  fputs("\nexit status:\n", stream);
  for (uint32_t status = 0; status <= EXIT_INTERNAL; status++)
    print_entry(stream, text_format(arena, "%u", status), exit_status_meanings[status]);
}

const char *option_term(Arena *arena, const Option *option) {
  return option->value_name ? text_format(arena, "%s %s", option->name, option->value_name)
                            : option->name;
}

const char *option_description(Arena *arena, const Option *option) {
  const char *text = option->help;
  if (option->choice)
    text =
        text_format(arena, "%s: %s", text, text_join(arena, option_choices(arena, option), ", "));
  return option->preset ? text_format(arena, "%s (default %s)", text, option->preset) : text;
}

void help_print_command(Arena *arena, FILE *stream, const Subcommand *command) {
  fprintf(stream, "%s.\n\nusage: weft %s FILE... [options]\n\noptions:\n", command->summary,
          command->name);
  for (const Option *option = option_table; option->name; option++)
    if (command_takes(command, option))
      print_entry(stream, option_term(arena, option), option_description(arena, option));
  fprintf(stream, "\nexample:\n  weft %s %s\n", command->name, command->example);
}
