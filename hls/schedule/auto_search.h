// The search behind `auto` and `exact`, which differ only in their effort. Effort is counted, never
// timed, so results repeat.
#pragma once

#include "schedule/scheduler.h"

typedef struct {
  int64_t visits;      // left for passes, each of which visits every operation and edge
  int64_t solver_work; // left for the SAT solver; see schedule/exact_formula.h
  uint32_t rounds;     // of improvement, for one set of limits
  int64_t work_per_question;
  uint32_t most_operations; // above which neither the strong bound nor the solver is tried
} Effort;

// One pass, by the longest path to the end.
Solution first_schedule(Arena *arena, const Problem *problem);

// Shortens `best` until it is optimal or effort runs out. With a deadline, it stops once that is
// met or shown to be out of reach. Returns a lower bound on the length.
uint32_t shorten(const Problem *problem, Solution *best, uint32_t deadline, Effort *effort);

Outcome find_fewest_steps(Arena *arena, const Problem *problem, Effort effort);
Outcome find_cheapest_units(Arena *arena, const Problem *problem, const Aim *aim, Effort effort);
