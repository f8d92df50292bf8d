// How often a call takes each exit on average, where distributions or a profile tell.
//
// Passes keep the figures simply: a copy of an exit has its traffic, and joined exits add theirs.
// Only the proportions within a block need be right, and a new exit may have none. After each pass
// the rest is worked out again, as for a random walk through the blocks.
#pragma once

#include "analysis/loops.h"

#define SELDOM 1e-9     // the odds of an exit that is never taken, since zero means unknown
#define NEGLIGIBLE 1e-4 // runs or cycles in a call, which may be guesses

static inline bool graph_has_traffic(const Graph *graph) {
  return graph->traffic >= TRAFFIC_GUESSED;
}

double exits_traffic(const Graph *graph, NodeVector exits);
double block_runs(const Graph *graph, BlockId block);

// Gives each exit its traffic, from odds in proportion within each block. It is here and in what
// follows that a forest's graph is changed.
void traffic_solve(const LoopForest *forest);

// What the traffic of a loop is to be made to agree with.
typedef struct {
  const Loop *loop;
  double trips;
  NodeVector adjustable; // of the exits that leave it
} TripTarget;

typedef VECTOR(TripTarget) TripTargetVector;

void traffic_meet_trips(const LoopForest *forest, TripTargetVector targets);

// Makes the traffic agree with itself again, and with the facts of loops.
void traffic_balance(Graph *graph);

// The mean of ceil(max(n - done, 0) / size), where n is the runs of a foreseen loop's header.
double foreseen_groups(const LoopFacts *facts, uint64_t done, uint64_t size);
