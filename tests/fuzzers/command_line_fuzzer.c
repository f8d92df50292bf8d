// A command line, with a word on each line.
// seeds: tests/fuzzers/command_line/*
#include "harness.h"

#include "cli/dependencies.h"
#include "cli/parse.h"
#include "support/printable.h"
#include "support/text.h"

void fuzz_text(Arena *arena, const char *text, const char *path) {
  (void)path;
  if (strstr(text, "--lau")) // wordexp would look for the files that a pattern names
    return;
  StringVector words = text_split(arena, text, "\n");
  const char *line = shell_line(arena, words);
  ASSERT(strcmp(text_printable(arena, line), line) == 0 && text_columns(line) > 0);
  PUSH(arena, &words, NULL);
  Request request = parse_request(arena, parse_command(arena, words.items[0]), (int)words.count - 1,
                                  (char **)words.items);
  FOR_EACH (file, request.source.files)
    ASSERT(**file && **file != '-' && **file != '@');
  ASSERT(request.directory && request.target && request.source.stack_depth);
  depfile_print(stdout, request.source.files, request.source.files, &request.source);
}
