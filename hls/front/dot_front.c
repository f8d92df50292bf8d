// The steps from a DOT file to the IR, in order.
#include "front/dot_graph.h"

#include "support/file.h"

Program read_dot(Arena *arena, const Source *source) {
  if (source->files.count > 1)
    fail_usage("a design is one graph in one file\nbuild %s and %s one at a time",
               source->files.items[0], source->files.items[1]);
  DotGraph dot = {.arena = arena_create(), .path = source->files.items[0]};
  dot.text = file_read_text(dot.arena, dot.path);
  dot_parse(arena, &dot);
  dot_sort(&dot);
  dot_connect(&dot);
  Program program = dot_build(arena, &dot, source);
  arena_destroy(dot.arena);
  return program;
}
