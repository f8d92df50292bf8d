// Lets a scheduler that is told its units meet a deadline instead, by trying counts of units.
#pragma once

#include "schedule/scheduler.h"

typedef Solution LimitedSolver(Arena *arena, const Problem *problem, const void *context);

// Without a deadline, or with one that it misses, this is the solver's answer to the problem as is.
Solution search_units(Arena *arena, const Problem *problem, const Aim *aim, LimitedSolver *solve,
                      const void *context);
