// The firings of one iteration and what each waits for: the homogeneous expansion of a graph.
#pragma once

#include "network/rate_graph.h"

// In cycles from the start of a firing.
typedef struct {
  double interval; // until the next may start
  double latency;  // until its tokens, and the room that it frees, are seen
} FiringTime;

typedef struct {
  uint32_t firing; // that is waited for
  double cycles;
  double iterations; // by which that firing is earlier
} Wait;

typedef struct {
  Arena *arena;
  IndexVector nodes;    // by firing; those of a node are together and in order
  IndexVector waits_at; // by firing, and one more: the first of its waits
  VECTOR(Wait) waits;
  IndexVector order; // of the firings, each after those of this iteration that it waits for
} FiringGraph;

// At least the count of waits.
uint64_t firing_graph_size(const RateGraph *graph);
// `times` go by actor. False if it deadlocks.
bool firing_graph_build(Arena *arena, const RateGraph *graph, const FiringTime *times,
                        FiringGraph *result);

typedef struct {
  double *starts;    // by firing; NULL unless it succeeded
  IndexVector cycle; // else firings that need longer, against their order; none if effort ran out
  double needed;     // the period that those need
} Timetable;

// The earliest starts that can be repeated every `period` cycles. Spends `effort`, one for each
// wait that it looks at.
Timetable find_timetable(const FiringGraph *graph, double period, int64_t *effort);
