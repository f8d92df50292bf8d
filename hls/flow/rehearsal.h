// Where no input decides when tasks pass words, their timing is found by running the controllers
// alone, with nothing outside that keeps them waiting.
#pragma once

#include "flow/tasks.h"

typedef struct {
  uint64_t latency;  // of the first call; zero if there was no rehearsal
  double interval;   // between calls that overlap, once that has settled; zero if unknown
  bool is_exact;     // every call takes the same time
  const bool *waits; // after a deadlock, for each of the design's waits; else NULL
} Rehearsal;

// Is left out where the estimates say that it would take long.
Rehearsal rehearse_tasks(Arena *arena, const Design *design);
