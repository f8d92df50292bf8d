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

// What is kept of a point for later runs, under a key that stands for all that it depends on.
json_t *point_record(Arena *arena, const Point *point, const char *key);
// Fills in all but the coordinates; false unless the record is whole and has that key.
bool point_from_record(Arena *arena, const json_t *record, const char *key, Point *point);
