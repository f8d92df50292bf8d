// The iteration bound: over all cycles of a problem's edges, the greatest time per iteration
// crossed. No number of units lets iterations start closer together than that.
#pragma once

#include "schedule/problem.h"

typedef struct {
  double steps;      // zero if there is no cycle
  IndexVector cycle; // the operations of a critical one, in order
} IterationBound;

IterationBound iteration_bound(Arena *arena, const Problem *problem);
