// The texts of --schedule, --projection and --basis, which stand on the first three lines, and the
// mapping that is made from them.
// seeds: tests/fuzzers/mapping/*
#include "harness.h"

#include "support/text.h"
#include "systolic/mapping.h"
#include "systolic/sure.h"

#include <string.h>

// One that the harness does not free.
Arena *lasting_arena(void) __asm__("__real_arena_create");

// A mapping only asks whether an equation has a body, so none is compiled.
static const System *read_example(void) {
  static const Graph some_body;
  Arena *arena = lasting_arena();
  Source source = {0};
  PUSH(arena, &source.files, "examples/recurrences/shifted.sure");
  Program program;
  SureBodies bodies = read_sure(arena, &source, &program);
  for (uint32_t index = 0; index < bodies.numbers.count; index++)
    bodies.system->equations.items[index].body = bodies.numbers.items[index] ? &some_body : NULL;
  return bodies.system;
}

static const char *next_option(char **rest) {
  const char *line = strsep(rest, "\n");
  return line && *line ? line : NULL;
}

void fuzz_text(Arena *arena, const char *text, const char *path) {
  (void)path;
  static const System *system;
  if (!system)
    system = read_example();
  char *rest = text_copy(arena, text, strlen(text));
  MappingRequest request = {.schedule = next_option(&rest)};
  request.projection = next_option(&rest);
  request.basis = next_option(&rest);
  if (!request.schedule && !request.basis)
    request.schedule = "X: i + 2j; i + 2j + 1"; // quicker than a search
  map_system(arena, system, &request);
}
