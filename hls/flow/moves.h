// The changes to a plan that the search tries.
#pragma once

#include "analysis/loops.h"
#include "opt/passes.h"

// A loop of the prepared graph; for a change to the whole design, there is none.
typedef struct {
  const Graph *graph;
  const Loop *loop;
} Site;

// Changes the plan one notch; false if it can go no further.
typedef bool Move(Plan *plan, Site site);

// Each ends with NULL.
extern Move *const design_moves[], *const loop_moves[];
