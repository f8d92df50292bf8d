// What the hardware must be made of, and how fast it must run.
#pragma once

#include "tech/cost.h"

// The hardware of a routine: its body as a pipeline, behind a register for each operand.
typedef struct {
  Cost cost;
  Graph *body;
  const struct Schedule *schedule;
  const struct Binding *binding;
} RoutineUnit;

typedef struct {
  const Library *library;
  Picoseconds budget;                     // for logic, in each cycle
  uint32_t unit_limits[UNIT_CLASS_COUNT]; // zero for no limit
  Area room;                              // that the design should keep within
  bool keeps_branches; // for path-based scheduling, which copies operations into several states
  bool is_elastic;     // nothing is scheduled, so a branch costs no cycle of its own
  const RoutineUnit *routine_units; // for each routine, from when the graph is optimised
} Target;
