// The changes to a plan that the search tries.
#pragma once

#include "analysis/loops.h"
#include "opt/passes.h"

// A loop of the prepared graph; for a change to the whole design, there is none.
typedef struct {
  const Graph *graph;
  const Loop *loop;
  bool is_hot;             // it takes enough of the time to be worth more area
  bool has_pools;          // operations that could share units
  bool has_added_memories; // copies, banks or line buffers, anywhere
  const LoopForest *forest;
} Site;

// Changes the plan one notch; false if it can go no further.
typedef bool Move(Plan *plan, Site site);

// Each ends with NULL.
extern Move *const design_moves[], *const loop_moves[];
// Loops that share units, or that take equal time, gain only if they all move together.
extern Move *const joint_moves[];
