// The lines of source that a report points to, and no others.
#pragma once

#include "support/diagnostic.h"
#include "support/map.h"
#include "support/vector.h"

typedef struct {
  uint32_t file, line;
  const char *text; // empty if it cannot be read
} Excerpt;

typedef struct {
  Arena *arena;
  StringVector files;
  VECTOR(Excerpt) lines;
  StringMap file_numbers;
  Map line_numbers;
} Excerpts;

// One more than the index of that line's excerpt; zero for no place.
uint32_t excerpts_add(Excerpts *excerpts, Location location);
// Fills in the texts, in one pass over each file.
void excerpts_read(Excerpts *excerpts);
