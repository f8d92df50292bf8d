// Finds the command, and runs it or prints its help.
#include "cli/help.h"
#include "cli/parse.h"

#include <stdlib.h>
#include <string.h>

#define WEFT_VERSION "0.1.0"

static int run_command(int word_count, char **words) {
  arena_keep_freed_memory();
  Arena *arena = arena_create();
  const Subcommand *command = parse_command(arena, words[0]);
  Request request = parse_request(arena, command, word_count, words);
  int status = EXIT_SUCCESS;
  if (request.wants_help)
    help_print_command(arena, stdout, command);
  else
    status = command->run(&request);
  arena_destroy(arena);
  return status;
}

int main(int argc, char **argv) {
  if (argc < 2) {
    help_print_overview(stderr);
    return EXIT_USAGE;
  }
  const char *first = argv[1];
  if (strcmp(first, "--version") == 0)
    puts("weft " WEFT_VERSION);
  else if (strcmp(first, "--include-dir") == 0)
    puts(WEFT_INCLUDE_DIRECTORY);
  else if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0)
    help_print_overview(stdout);
  else
    return run_command(argc - 1, argv + 1);
  return EXIT_SUCCESS;
}
