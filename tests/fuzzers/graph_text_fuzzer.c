// The IR's text form: whatever is read and verified must print as text that is read again.
// seeds: tests/fuzzers/graph_text/*
#include "harness.h"

#include "ir/parser.h"
#include "ir/printer.h"

#include <string.h>

void fuzz_text(Arena *arena, const char *text, const char *path) {
  // The parser numbers afresh, so only the second text must stay as it is.
  const char *first = graph_text(arena, graph_parse(arena, path, text), true);
  const char *second = graph_text(arena, graph_parse(arena, path, first), true);
  ASSERT(!strcmp(second, graph_text(arena, graph_parse(arena, path, second), true)));
}
