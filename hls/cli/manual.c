// Writes weft(1) in roff. Each option is described once, with the commands that take it.
#include "cli/manual.h"

#include "cli/help.h"
#include "support/text.h"

// A plain hyphen would be set as a dash that cannot be pasted.
static void print_line(FILE *stream, const char *opening, const char *text) {
  fprintf(stream, "%s\\&", opening);
  for (; *text; text++)
    if (*text == '\\' || *text == '\'' || *text == '`')
      fputs(*text == '\\' ? "\\e" : *text == '`' ? "\\(ga" : "\\(aq", stream);
    else
      fprintf(stream, *text == '-' ? "\\%c" : "%c", *text);
  fputc('\n', stream);
}

static void print_entry(FILE *stream, const char *term, const char *text) {
  print_line(stream, ".TP\n.B ", term);
  print_line(stream, "", text);
}

static const char *commands_of(Arena *arena, const Option *option) {
  StringVector names = {0};
  for (const Subcommand *command = command_table; command->name; command++)
    if (command_takes(command, option))
      PUSH(arena, &names, command->name);
  return text_join(arena, names, ", ");
}

static void print_commands(Arena *arena, FILE *stream) {
  fputs(".SH COMMANDS\n", stream);
  for (const Subcommand *command = command_table; command->name; command++) {
    print_entry(stream, command->name, text_format(arena, "%s:", command->summary));
    print_line(stream, ".br\n.B ",
               text_format(arena, "weft %s %s", command->name, command->example));
  }
  for (const Query *query = query_table; query->name; query++)
    print_entry(stream, query->name, query->summary);
}

void manual_print(Arena *arena, FILE *stream) {
  fputs(".TH WEFT 1 \"\" \"weft " WEFT_VERSION "\"\n.nh\n.ad l\n"
        ".SH NAME\nweft \\- compile C and data\\-flow graphs to Verilog\n"
        ".SH SYNOPSIS\n.B weft\n.I COMMAND FILE\\fR...\n.RI [ options ]\n"
        ".SH DESCRIPTION\n" HELP_DESCRIPTION "\n",
        stream);
  print_commands(arena, stream);
  fputs(".SH OPTIONS\n", stream);
  for (const Option *option = option_table; option->name; option++)
    print_entry(stream, option_term(arena, option),
                text_format(arena, "%s [%s]", option_description(arena, option),
                            commands_of(arena, option)));
  fputs(".SH EXIT STATUS\n", stream);
  for (uint32_t status = 0; status <= EXIT_INTERNAL; status++)
    print_entry(stream, text_format(arena, "%u", status), exit_status_meanings[status]);
}
