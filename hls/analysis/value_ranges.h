// The range of every value and of every memory's words, over all calls.
#pragma once

#include "analysis/loops.h"
#include "analysis/range.h"

typedef struct {
  Range *of_node, *of_memory;
} ValueRanges;

// The graph is swept and not verbatim.
ValueRanges value_ranges_find(Arena *arena, const LoopForest *forest);
