// Lays out the tables of commands and options for a terminal.
#include "cli/help.h"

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

void help_print_overview(FILE *stream) {
  fputs("weft is a high-level synthesis compiler.\n\n"
        "usage: weft COMMAND FILE... [options]\n"
        "       weft COMMAND --help\n"
        "       weft --version\n"
        "       weft --include-dir    prints the folder that holds weft/stream.h\n\n"
        "commands:\n",
        stream);
  for (const Subcommand *command = command_table; command->name; command++)
    if (command->run)
      print_entry(stream, command->name, command->summary);
  fputs("\nexit status: 0 done, 1 the input is at fault or the simulation differs,\n"
        "             2 wrong usage, 3 an internal error\n",
        stream);
}

static void print_option(Arena *arena, FILE *stream, const Option *option) {
  const char *term = option->name, *text = option->help;
  if (option->value_name)
    term = text_format(arena, "%s %s", term, option->value_name);
  if (option->choice)
    text =
        text_format(arena, "%s: %s", text, text_join(arena, option_choices(arena, option), ", "));
  if (option->preset)
    text = text_format(arena, "%s (default %s)", text, option->preset);
  print_entry(stream, term, text);
}

void help_print_command(Arena *arena, FILE *stream, const Subcommand *command) {
  fprintf(stream, "%s.\n\nusage: weft %s FILE... [options]\n\noptions:\n", command->summary,
          command->name);
  for (const Option *option = option_table; option->name; option++)
    if (command_takes(command, option))
      print_option(arena, stream, option);
  fprintf(stream, "\nexample:\n  weft %s %s\n", command->name, command->example);
}
