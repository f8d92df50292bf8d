// The table of the passes that a graph goes through.
#pragma once

#include "flow/flow.h"
#include "opt/passes.h"

typedef struct {
  const Settings *settings;
  Target target;
  const Watcher *watcher;       // or NULL
  bool dumps;                   // the stage that the settings name
  struct OptimizedCache *cache; // or NULL, as it must be to watch or dump every stage
} Flow;

#define CIRCUIT_STAGE "circuit" // the last, of an elastic design

bool flow_dumps(const Flow *flow, const char *stage);

// The stages that no plan affects. What outlives the graph goes into the arena.
Graph *flow_prepare(Arena *arena, const Flow *flow, const Graph *source);
// The passes among the others. Takes the graph over.
Graph *flow_optimize(Arena *arena, const Flow *flow, Graph *graph, const Plan *plan);
// One stage alone. Takes the graph over.
Graph *flow_run_stage(Arena *arena, const Flow *flow, Graph *graph, const Plan *plan,
                      const char *name);
