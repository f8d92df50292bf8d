// The steps from a DOT file to the IR, in order.
#include "front/dot_graph.h"

static DotGraph read_graph(Arena *arena, const Source *source) {
  if (source->files.count > 1)
    fail_usage("a design is one graph in one file\nbuild %s and %s one at a time",
               source->files.items[0], source->files.items[1]);
  DotGraph dot = {.arena = arena_create(), .path = source->files.items[0]};
  dot_parse(arena, &dot);
  dot_sort(&dot);
  dot_connect(&dot);
  return dot;
}

Listing list_dot(Arena *arena, const Source *source) {
  DotGraph dot = read_graph(arena, source);
  Program program = dot_build(arena, &dot, source); // for its checks, and the module's name
  Listing listing = dot_list(arena, &dot, program.graph->interface->module);
  graph_destroy(program.graph);
  arena_destroy(dot.arena);
  return listing;
}

Program read_dot(Arena *arena, const Source *source) {
  DotGraph dot = read_graph(arena, source);
  Program program = dot_build(arena, &dot, source);
  arena_destroy(dot.arena);
  return program;
}
