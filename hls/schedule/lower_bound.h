// Lower bounds on a schedule's length, by counting the operations that compete for units.
#pragma once

#include "schedule/problem.h"
#include "support/number.h"

// The steps for which an operation holds its unit before the schedule can end.
static inline uint32_t steps_of_work(const Operation *operation) {
  return MIN(operation->occupancy, operation->latency + 1);
}

// In every schedule an operation starts no sooner than its head, and at least its tail before the
// end.
typedef struct {
  int32_t *heads, *tails;
  uint32_t length; // no schedule is shorter
} LowerBound;

// Heads and tails from the longest paths alone. Its time is near linear.
LowerBound bound_by_paths(Arena *arena, const Problem *problem);
// Each head also counts the units that the operation's ancestors need, and each tail those of its
// descendants. Its time is at least quadratic, so it is for small problems.
LowerBound bound_by_relatives(Arena *arena, const Problem *problem);
