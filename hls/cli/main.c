// Finds the command, and runs it or prints its help.
#include "cli/help.h"
#include "cli/network.h"
#include "cli/parse.h"
#include "support/file.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

static int run_command(Arena *arena, int word_count, char **words) {
  const Subcommand *command = parse_command(arena, words[0]);
  Request request = parse_request(arena, command, word_count, words);
  if (request.wants_help) {
    help_print_command(arena, stdout, command);
    return EXIT_SUCCESS;
  }
  StringVector *files_read = NEW(arena, StringVector);
  file_list_reads(arena, files_read);
  request.files_read = files_read;
  if (source_is_network(arena, &request.source))
    request.network = read_dot_network(arena, &request.source);
  return run_on_network_without_code(command, &request) ? EXIT_SUCCESS : command->run(&request);
}

static const Query *find_query(const char *word) {
  if (strcmp(word, "-h") == 0 || strcmp(word, "help") == 0)
    word = "--help";
  for (const Query *query = query_table; query->name; query++)
    if (strcmp(query->name, word) == 0)
      return query;
  return NULL;
}

int main(int argc, char **argv) {
  signal(SIGXFSZ, SIG_IGN); // a write past `ulimit -f` then fails, as on a full disk
  arena_keep_freed_memory();
  Arena *arena = arena_create();
  const Query *query = find_query(argc < 2 ? "--help" : argv[1]);
  int status = argc < 2 ? EXIT_USAGE : EXIT_SUCCESS;
  if (query)
    query->print(arena, status ? stderr : stdout);
  else
    status = run_command(arena, argc - 1, argv + 1);
  arena_destroy(arena);
  if (fflush(stdout) != 0 || ferror(stdout))
    fail_at(NOWHERE, "cannot write to standard output");
  return status;
}
