// The least buffer memory that any schedule needs, with a buffer of its own for each arc.
#pragma once

#include "network/buffers.h"
#include "network/rate_graph.h"

typedef struct {
  Buffers buffers;      // an iteration completes within these
  uint64_t lower_bound; // their total, where that is proven the least
} LeastMemory;

// `known` are the buffers of some schedule.
LeastMemory least_memory(Arena *arena, const Network *network, const RateGraph *graph,
                         Buffers known);
