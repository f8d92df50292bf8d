// How many low bits of each value must be computed. Higher ones either follow from its range or
// are never read.
#pragma once

#include "analysis/value_ranges.h"

// The bits from `low` up to `high` are kept. Those below are zero; those above come by extension.
typedef struct {
  uint32_t low, high;
  bool is_signed;
} Field;

Field field_of(Range range, uint32_t demanded);

// For each node, the low bits that are read; zero if none are.
uint32_t *demand_find(Arena *arena, const LoopForest *forest, const ValueRanges *ranges);

// The bits of an index that tell a memory's words apart.
uint32_t memory_address_width(const Memory *memory);
