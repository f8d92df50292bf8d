// Gets points their figures: from an earlier run if nothing has changed, else by running weft.
#pragma once

#include "explore/inputs.h"
#include "explore/point.h"

typedef struct {
  Arena *arena;
  const Exploration *exploration;
  Inputs inputs;
  const char *directory; // with a folder for each point
  uint32_t finished, planned, reused;
} Runner;

// Ends the program if another exploration is at work in the same place.
Runner runner_begin(Arena *arena, const Exploration *exploration);
// `command` is "build" or "synth".
void runner_run(Runner *runner, PointVector points, const char *command);
// Ends the line of progress.
void runner_end(const Runner *runner);
