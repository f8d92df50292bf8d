// Divides the linear form of an index, to tell which banks of a memory it may fall in.
#pragma once

#include "analysis/linear.h"

// Runs of `run` words go to the banks in turn.
typedef struct {
  uint32_t run, count;
} Banking;

// An access may go to bank `first`, and to every `step`th after it.
typedef struct {
  uint32_t first, step;
} Banks;

Banks banks_of(const Graph *graph, const Linear *index, Banking banking);

// Whether the index is `quotient * divisor + remainder` for two forms, and which.
bool linear_divide(const Graph *graph, const Linear *index, uint32_t divisor, Linear *quotient,
                   Linear *remainder);
// The greatest factor of `divisor` that the terms of an index keep to.
uint32_t linear_common_factor(const Graph *graph, const Linear *index, uint32_t divisor);

// The runs that an index may fall in: one of them, and a multiple of `factor` from that.
typedef struct {
  int32_t one;
  uint64_t factor;
} Spread;

Spread spread_of(const Graph *graph, const Linear *index, uint32_t run);
