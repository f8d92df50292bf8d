// All the files that a point's result depends on, weft itself among them.
#pragma once

#include "explore/explore.h"

typedef struct {
  const char *program; // the path of this weft
  StringVector paths;
  const char *contents; // a hash of them all
  uint64_t *versions;   // for each, a hash of its status when it was read
} Inputs;

Inputs inputs_read(Arena *arena, const Exploration *exploration);
// The first that has been written since, or NULL.
const char *inputs_find_changed(const Inputs *inputs);
// NULL if the file cannot be read.
const char *hash_of_file(Arena *arena, const char *path);
