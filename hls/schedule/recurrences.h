// The cycles of a problem's edges, and the least interval that each allows.
#pragma once

#include "schedule/problem.h"

// A strongly connected set of operations.
typedef struct {
  IndexVector operations; // in rising order
  uint32_t interval;
} Recurrence;

typedef VECTOR(Recurrence) RecurrenceVector;

// For each operation, the one that stands for its strongly connected component.
uint32_t *find_components(Arena *arena, const Problem *problem);

// Intervals are exact from `least` to `most`, and are clamped to those.
RecurrenceVector recurrences_find(Arena *arena, const Problem *problem, uint32_t least,
                                  uint32_t most);
