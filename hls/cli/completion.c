// Writes a bash function with two tables: the options of each command, and the values of each.
#include "cli/help.h"
#include "cli/manual.h"
#include "support/embedded.h"
#include "support/text.h"

#include <string.h>

static const char *value_source(Arena *arena, const Option *option) {
  if (option->choice)
    return text_join(arena, option_choices(arena, option), " ");
  if (option->suggestions)
    return text_format(arena, "%s FILE", option->suggestions);
  bool is_path = !strcmp(option->value_name, "DIR") || !strcmp(option->value_name, "FILE");
  return is_path ? option->value_name : "";
}

static void print_command(Arena *arena, FILE *stream, const Subcommand *command) {
  StringVector names = {0};
  for (const Option *option = option_table; option->name; option++) {
    if (!command_takes(command, option))
      continue;
    PUSH(arena, &names, option->name);
    if (option->value_name)
      fprintf(stream, "  '%s %s') echo '%s' ;;\n", command->name, option->name,
              value_source(arena, option));
  }
  fprintf(stream, "  %s) echo '%s' ;;\n", command->name, text_join(arena, names, " "));
}

void completion_print(Arena *arena, FILE *stream) {
  StringVector first_words = {0};
  fputs("# What may follow a command, or an option of one.\n_weft_words() {\n  case $1 in\n",
        stream);
  for (const Subcommand *command = command_table; command->name; command++) {
    PUSH(arena, &first_words, command->name);
    print_command(arena, stream, command);
  }
  for (const Query *query = query_table; query->name; query++)
    PUSH(arena, &first_words, query->name);
  fprintf(stream, "  '') echo '%s' ;;\n  *) return 1 ;;\n  esac\n}\n\n%s",
          text_join(arena, first_words, " "), embedded_text("hls/cli/runtime/completion.bash"));
}
