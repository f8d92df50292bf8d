// A graph as the passes leave it. Many plans differ only in how they are scheduled, so their
// designs share one, and a cache keeps the latest.
#pragma once

#include "flow/stages.h"

typedef struct Optimized {
  Arena *arena;
  Graph *graph; // which nothing may change
  Plan plan;
  Picoseconds budget;
  uint32_t holders;
} Optimized;

// For one prepared graph and one target. A zeroed one is empty.
enum { MOST_CACHED = 16 };
typedef struct OptimizedCache {
  Optimized *items[MOST_CACHED]; // the one last used first
  uint32_t count;
} OptimizedCache;

// From the flow's cache, if it has one. The caller releases it.
Optimized *optimized_obtain(const Flow *flow, const Graph *prepared, const Plan *plan);
void optimized_release(Optimized *optimized);
void optimized_cache_clear(OptimizedCache *cache);
