// Loop parameters that step by a constant, and how often a loop runs.
#pragma once

#include "analysis/loops.h"

// The value less any constant that it adds, which becomes the offset.
NodeId strip_offset(const Graph *graph, NodeId value, int64_t *offset);

// What a parameter of at most 64 bits of a simple loop gains each time round; zero if not constant.
int64_t induction_step(const Graph *graph, const Loop *loop, uint32_t position);

// Whether a value is a parameter of the loop's header, and which.
bool loop_find_parameter(const Graph *graph, const Loop *loop, NodeId value, uint32_t *position);

typedef struct {
  uint64_t bound; // on the runs of the header; zero where none is known
  bool is_exact;
} TripCount;

TripCount count_trips(const LoopForest *forest, const Loop *loop);
