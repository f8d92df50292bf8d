// `weft explore`: the Pareto front of area against time, from many runs of `weft build`.
#pragma once

#include "report/comparison.h"

typedef struct {
  uint32_t most_points;
  uint32_t jobs;         // zero for one on each core
  StringVector launcher; // the words before each command
  bool synthesizes;

  const Source *source;
  const Settings *settings;  // with the values of the axes that do not vary
  StringVector dependencies; // the files that the design is made from
  const char *module, *directory;
  StringVector options; // the user's words, which every point gets
  bool has_loops;       // that may be unrolled and pipelined
  bool varies_goal, varies_clock, varies_units, varies_unrolling;
} Exploration;

// Writes the front's files and prints it. If no point can be built, that ends the program.
void explore(Arena *arena, const Exploration *exploration, ComparisonForm form);
