// The control paths of a schedule, and the cycles that each takes. A path starts at the entry or
// where a back edge leads, and ends with a return or a back edge.
#pragma once

#include "analysis/loops.h"
#include "schedule/schedule.h"

enum { MOST_PATHS_LISTED = 256 };

typedef struct {
  NodeVector exits; // by which it leaves each of its blocks
  uint64_t cycles;
} ControlPath;

typedef struct {
  uint64_t count; // UINT64_MAX for at least that many
  uint64_t least_cycles, most_cycles;
  VECTOR(ControlPath) listed; // all of them, or none if they are too many
} ControlPaths;

bool block_starts_paths(const LoopForest *forest, BlockId block);
ControlPaths control_paths_find(Arena *arena, const Schedule *schedule);
