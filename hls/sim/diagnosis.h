// Explains a failed simulation, by replaying its calls on each form that the design went through.
#pragma once

#include "rtl/netlist_check.h"
#include "sim/sim.h"

#include <stdio.h>

// `behaviour` holds the source's calls up to the one in which the simulator saw `failure`. Prints
// the first stage that disagrees with them, the line that writes the wrong value, and its slice.
void diagnose(FILE *stream, const Simulation *simulation, const NetlistTrial *trial,
              const Behaviour *behaviour, Difference failure);

// Follows the graph from stage to stage, and reports the first that is wrong.
typedef struct {
  FILE *stream;
  Arena *arena;
  const Behaviour *behaviour;
  Graph *last_right; // a copy, to be destroyed
  bool has_verdict;
} Diagnosis;

// For a Watcher whose context is a Diagnosis.
void diagnose_stage(void *context, const Graph *graph, const char *stage);
