// The language of recurrence equations: its parser and checks, and the C that is made from it.
// seeds: examples/recurrences/*.sure tests/fuzzers/sure/*
#include "harness.h"

#include "systolic/sure.h"

void fuzz_text(Arena *arena, const char *text, const char *path) {
  (void)text;
  Source source = {.top = "top"};
  PUSH(arena, &source.files, path);
  PUSH(arena, &source.compiler_flags, "-DK=3");
  Program program;
  SureBodies bodies = read_sure(arena, &source, &program);
  ASSERT(bodies.numbers.count == bodies.system->equations.count);
}
