// What the hardware must be made of, and how fast it must run.
#pragma once

#include "tech/cost.h"

typedef struct {
  const Library *library;
  Picoseconds budget;                     // for logic, in each cycle
  uint32_t unit_limits[UNIT_CLASS_COUNT]; // zero for no limit
  Area room;                              // that the design should keep within
  bool keeps_branches; // for path-based scheduling, which copies operations into several states
} Target;
