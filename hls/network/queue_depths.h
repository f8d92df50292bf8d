// Queues that are deep enough for a connected graph to keep its period.
#pragma once

#include "network/firing_graph.h"

// Firing k of an actor starts between `earliest` and `latest` cycles after k of its even shares of
// the period.
typedef struct {
  double earliest, latest;
} Envelope;

typedef struct {
  const RateGraph *graph;
  Components cycles;
  double period;
  const FiringTime *times; // by actor
  Envelope *envelopes;     // by actor, right for the queues within each component of `cycles`
} Pacing;

// `depths` go by arc.
void find_depths(Arena *arena, const Pacing *pacing, uint64_t *depths);
// Lowers them one by one while the period holds, as far as `effort` goes.
void shrink_depths(Arena *arena, const Pacing *pacing, uint64_t *depths, int64_t *effort);
