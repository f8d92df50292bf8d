// The walk that all list schedulers share: step by step, free units go to ready operations.
#pragma once

#include "schedule/scheduler.h"

// The operation with the least priority is served first.
Solution serve_by_priority(Arena *arena, const Problem *problem, const int64_t *priorities);
// The same, on the cheapest units that it finds for the aim's deadline if there is one.
Outcome solve_by_priority(Arena *arena, const Problem *problem, const Aim *aim,
                          const int64_t *priorities);

// One priority that compares as the pair does.
static inline int64_t priority_pair(int64_t first, uint32_t second) {
  return first * (INT64_C(1) << 32) + second;
}
