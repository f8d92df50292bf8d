// The algorithms that solve a scheduling problem without an interval, behind one signature.
#pragma once

#include "schedule/problem.h"

typedef enum {
  SCHEDULER_AUTO,
  SCHEDULER_ASAP,
  SCHEDULER_ALAP,
  SCHEDULER_FCFS,
  SCHEDULER_CRITICAL_PATH,
  SCHEDULER_LIST,
  SCHEDULER_FORCE_DIRECTED,
  SCHEDULER_PATH_BASED,
  SCHEDULER_EXACT,
  SCHEDULER_COUNT
} SchedulerKind;

// Without a deadline the aim is the fewest steps. With one it is the cheapest units that meet it.
// The problem's limits hold either way.
typedef struct {
  uint32_t deadline;        // in steps; zero for none
  const double *unit_costs; // for each resource; zero where its units are there anyway
  bool is_hasty;            // the result only ranks a candidate design, so a first answer will do
  const int64_t *places;    // of the operations in the user's file; NULL for their own order
} Aim;

// The units of a resource that each step is expected to need, before any operation is fixed.
typedef struct {
  uint32_t resource, length;
  double *units;
} DistributionGraph;

typedef struct {
  Solution solution; // longer than the deadline if the scheduler could not meet it
  bool is_proven;    // to be the optimum
  double bound;      // below the optimum, in steps or in cost; zero where none was worked out
  VECTOR(DistributionGraph) distributions;
} Outcome;

typedef Outcome Solver(Arena *arena, const Problem *problem, const Aim *aim);

typedef struct {
  const char *name;
  Solver *solve;
  bool ignores_units; // is not told the limits on function units, only those on memory ports
} SchedulerRow;

extern const SchedulerRow scheduler_table[SCHEDULER_COUNT];

// What the user asks of the schedule.
typedef struct {
  SchedulerKind scheduler;
  uint32_t deadline; // for each block, in steps; zero for none
  bool pipelines;    // loops even under a named scheduler
  bool is_hasty;     // as in an Aim
} Scheduling;

// Any but the default has the last word on when each operation runs.
static inline bool scheduler_is_named(const Scheduling *scheduling) {
  return scheduling->scheduler != SCHEDULER_AUTO;
}
