// The model of Paulin and Knight. Each operation is equally likely to start in any step of its time
// frame. Summed, that gives each resource a distribution graph, and the force of narrowing a frame
// is how much more crowded the steps are that the operation and its neighbours are then left with.
#pragma once

#include "schedule/scheduler.h"
#include "support/heap.h"

typedef struct {
  int32_t first, last; // steps in which an operation may start
} Frame;

typedef struct {
  Arena *arena;
  const Problem *problem;
  Solution soonest, latest; // the latter's length is the horizon
  Frame *choices;           // what each operation was narrowed to
  struct Load *loads;       // for each resource
  struct Links *before, *after;
  Heap pending;
  bool *is_pending;
  uint64_t work; // done so far, in about the time that one step of one frame takes
} Forces;

// The horizon is at least the critical path.
Forces forces_begin(Arena *arena, const Problem *problem, const double *unit_costs,
                    uint32_t horizon);
void forces_extend_horizon(Forces *forces);

static inline Frame frame_of(const Forces *forces, uint32_t index) {
  return (Frame){forces->soonest.starts[index].step, forces->latest.starts[index].step};
}

// The self, predecessor and successor forces, for a part of the frame of an operation on a
// resource.
double force_of(Forces *forces, uint32_t index, Frame part);
// Keeps an operation within these steps, and narrows the frames of all that depend on that.
void forces_narrow(Forces *forces, uint32_t index, Frame choice);

// Adds the distribution graphs as they stand.
void forces_report(Arena *arena, Forces *forces, Outcome *outcome);
