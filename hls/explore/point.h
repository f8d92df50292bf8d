// A point of the design space: a value on each axis, and what was built from them.
#pragma once

#include "explore/explore.h"

typedef struct {
  Goal goal;
  Picoseconds clock;
  uint32_t unroll;                  // zero for as the goal likes
  uint32_t units[UNIT_CLASS_COUNT]; // zero for no limit
} Coordinates;

typedef struct {
  Coordinates at;
  const char *failure; // why there are no figures, or NULL
  bool may_recover;    // the failure is not weft's refusal, so another run tries again
  ComparisonRow row;
  const char *design; // a hash of the Verilog
} Point;

typedef VECTOR(Point *) PointVector;

// Fit for a folder.
const char *point_name(Arena *arena, const Exploration *exploration, const Coordinates *at);
// Appends the options and the files that build it.
void point_add_words(Arena *arena, const Exploration *exploration, const Coordinates *at,
                     StringVector *words);
